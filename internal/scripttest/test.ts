// The module "carina:test". internal/typings/test.d.ts declares and documents it.
import type * as api from "carina:test";
import * as engine from "carina";

/** What host.go registers. */
interface Host {
  declare(test: api.TestOptions & { name: string }, start: () => void): void;
  onStep(poll: () => void): void;
  finish(message: string, stack: string): void;
  hold(action: string, level: number, player: number): void;
  setControl(name: string, level: number): void;
  plug(pad: number, gamepad: boolean): void;
  unplug(pad: number): void;
  pointAt(point: engine.Vec2Like): void;
  moveMouse(by: engine.Vec2Like): void;
  scroll(notches: number): void;
  typeText(text: string): void;
  releaseAll(): void;
  find(path: string): engine.Node;
  hash(): string;
  quitting(): boolean;
  inFrame(): boolean;
  screenshot(name: string, options: api.ScreenshotOptions): void;
  show(value: unknown): string;
  difference(got: unknown, expected: unknown, distance: number): string;
}
const host = (engine as unknown as { carinaTest: Host }).carinaTest;

class Failure extends Error {}

function show(value: unknown): string {
  try {
    return value === undefined ? "undefined" : host.show(value);
  } catch {
    return String(value); // a Map, a Date or a destroyed node
  }
}

const messageOf = (error: unknown): string => (error instanceof Error ? error.message : show(error));

// Time

interface Waiter {
  /** Made where the test began to wait, for its stack. */
  origin: Failure;
  /** Runs after each frame, and reports whether the wait is over. */
  poll(): boolean;
}
const waiters = new Set<Waiter>();

host.onStep(() => {
  for (const waiter of [...waiters]) if (waiter.poll()) waiters.delete(waiter);
});

/** Calls check after each frame, with their count, until it gives a result or throws. */
function step<T>(check: (frames: number) => [T] | undefined): Promise<T> {
  const origin = new Failure();
  let frames = host.inFrame() ? -1 : 0; // after wait, the rest of that frame does not count
  return new Promise((resolve, reject) => {
    const poll = (): boolean => {
      try {
        const result = ++frames > 0 ? check(frames) : undefined;
        if (!result && host.quitting()) throw new Failure("the game quit while the test was waiting");
        if (result) resolve(result[0]);
        return result !== undefined;
      } catch (error) {
        origin.message = messageOf(error);
        reject(error instanceof Error && error.stack?.includes(".test.") ? error : origin);
        return true;
      }
    };
    waiters.add({ origin, poll });
  });
}

function amount(value: number, where: string): number {
  if (typeof value !== "number" || !(value >= 0)) throw new Failure(`${where}: expected a number that is not negative, got ${show(value)}`);
  return value;
}

/** 0.1 s is 6 ticks, not 6.000000000000001. */
const ticksIn = (duration: number): number => Math.ceil(duration / engine.time.dt - 1e-6);

export const ticks: typeof api.ticks = (count = 1) =>
  amount(count, "ticks(count)") === 0 ? Promise.resolve() : step((frames) => (frames >= count ? [undefined] : undefined));

export const seconds: typeof api.seconds = (duration) => ticks(Math.max(ticksIn(amount(duration, "seconds(duration)")), 0));

/** Takes out what the loader has put before imported names. */
const sourceOf = (fn: () => unknown): string => String(fn).replace(/\(0, import_\w+\.(\w+)\)|\bimport_\w+\./g, "$1");

export const until: typeof api.until = (condition, timeout = 10) => {
  if (typeof condition !== "function") throw new Failure(`until(condition): expected a function, got ${show(condition)}`);
  const most = ticksIn(amount(timeout, "until(condition, timeout)"));
  const first = condition();
  if (first) return Promise.resolve(first);
  return step((frames) => {
    const value = condition();
    if (!value && frames >= most) throw new Failure(`still not true after ${timeout} s of game time: ${sourceOf(condition)}`);
    return value ? [value] : undefined;
  });
};

// Actions and the world

export const press: typeof api.press = (action, level = 1, player = 0) => host.hold(action, level, player);
export const release: typeof api.release = (action, player = 0) => (action === undefined ? host.releaseAll() : host.hold(action, 0, player));

export const tap: typeof api.tap = (action, player = 0) => {
  press(action, 1, player);
  return afterOneTick(() => release(action, player));
};

/** Lets go after one tick, and runs one more. */
function afterOneTick(letGo: () => void): Promise<void> {
  return step((frames) => {
    letGo();
    return frames > 1 || host.quitting() ? [undefined] : undefined;
  });
}

export const setControl: typeof api.setControl = (name, level = 1) => host.setControl(name, level);
export const plug: typeof api.plug = (pad = 0, kind = "gamepad") => host.plug(pad, kind !== "joystick");
export const unplug: typeof api.unplug = (pad = 0) => host.unplug(pad);
export const pointAt: typeof api.pointAt = (point) => host.pointAt(point);
export const moveMouse: typeof api.moveMouse = (by) => host.moveMouse(by);
export const scroll: typeof api.scroll = (notches) => host.scroll(notches);
export const typeText: typeof api.typeText = (text) => host.typeText(text);

export const tapControl: typeof api.tapControl = (name) => {
  setControl(name);
  return afterOneTick(() => setControl(name, 0));
};

export const at = ((path) => host.find(path)) as typeof api.at;
export const hash: typeof api.hash = () => host.hash();
export const quitting: typeof api.quitting = () => host.quitting();
export const screenshot: typeof api.screenshot = (name, options = {}) => step(() => [host.screenshot(name, { tolerance: 0.03, share: 0.001, ...options })]);

// Tests

type Body = () => void | Promise<void>;

export const test: typeof api.test = (name: string, second: api.TestOptions | Body, third?: Body) => {
  const [options, body] = typeof second === "function" ? [{}, second] : [second, third];
  if (typeof body !== "function") throw new Failure(`test(name, body): expected a function, got ${show(body)}`);
  const run = async (): Promise<void> => {
    await body();
    for (const { origin } of waiters) {
      origin.message = "the test ended before this did; put await before it";
      throw origin;
    }
  };
  const failed = (error: unknown): void => {
    const message = error instanceof Failure ? error.message : error instanceof Error ? String(error) : `uncaught ${show(error)}`;
    host.finish(message || "failed", (error instanceof Error && error.stack) || "");
  };
  host.declare({ ...options, name }, () => void run().then(() => host.finish("", ""), failed));
};

// Checks

function matchers(got: unknown, label: string | undefined, wanted: boolean): api.Matchers {
  const fail = (message: string): never => {
    throw new Failure(label ? `${label}: ${message}` : message);
  };
  const check = (holds: boolean, expected: () => string, shown = (): string => show(got)): void => {
    if (holds !== wanted) fail(`expected ${wanted ? "" : "not "}${expected()}, got ${shown()}`);
  };
  const compare = (value: unknown, expected: unknown, distance: number): void => {
    const difference = host.difference(value, expected, distance);
    if (wanted && difference) fail(difference);
    check(!difference, () => show(expected), () => show(value));
  };
  const bounded = (words: string, holds: (x: number, bound: number) => boolean) => (bound: number) => {
    if (typeof got !== "number") fail(`expected a number, got ${show(got)}`);
    check(holds(got as number, bound), () => `${words} ${show(bound)}`);
  };
  const list = (): string | unknown[] => (typeof got === "string" || Array.isArray(got) ? got : fail(`expected a list or a string, got ${show(got)}`));
  return {
    get not() {
      return matchers(got, label, !wanted);
    },
    toBe(expected) {
      if (typeof got === "number" && typeof expected === "number") return compare(got, expected, 0);
      const alike = (): boolean => wanted && show(got) === show(expected);
      check(got === expected, () => show(expected), () => (alike() ? "another object like it; toEqual compares contents" : show(got)));
    },
    toEqual: (expected) => compare(got, expected, 0),
    toBeNear: (expected, distance = 0.001) => compare(got, expected, amount(distance, "toBeNear(expected, distance)")),
    toHave(properties) {
      if (typeof got !== "object" || got === null) fail(`expected an object, got ${show(got)}`);
      compare(Object.fromEntries(Object.keys(properties).map((key) => [key, (got as Record<string, unknown>)[key]])), properties, 0);
    },
    toBeGreaterThan: bounded("more than", (x, bound) => x > bound),
    toBeGreaterThanOrEqual: bounded("at least", (x, bound) => x >= bound),
    toBeLessThan: bounded("less than", (x, bound) => x < bound),
    toBeLessThanOrEqual: bounded("at most", (x, bound) => x <= bound),
    toBeTruthy: () => check(Boolean(got), () => "a value that counts as true"),
    toContain(item) {
      const all = list();
      const found = typeof all === "string" ? all.includes(String(item)) : all.some((other) => other === item || !host.difference(other, item, 0));
      check(found, () => `something that contains ${show(item)}`);
    },
    toHaveLength: (length) => check(list().length === length, () => `a length of ${length}`, () => `${list().length}: ${show(got)}`),
    toExist() {
      if (typeof got === "string" && wanted) host.find(got); // its error names the nearest path
      const node = typeof got === "string" ? engine.lookup(got) : (got as engine.Handle | null | undefined);
      check(node?.alive === true, () => "an object that exists");
    },
    toThrow(message = "") {
      if (typeof got !== "function") fail(`expected a function, got ${show(got)}`);
      let thrown: string | undefined;
      try {
        (got as () => unknown)();
      } catch (error) {
        thrown = messageOf(error);
      }
      const matches = thrown !== undefined && (typeof message === "string" ? thrown.includes(message) : message.test(thrown));
      check(matches, () => `an exception${message && ` with ${show(message)}`}`, () => (thrown === undefined ? "none" : show(thrown)));
    },
  };
}

export const expect: typeof api.expect = (value, label) => matchers(value, label, true);
