import type { Action, Handle, Node, Vec2Like } from "carina";

export interface TestOptions {
  /** Flags for this test's game, such as "--seed=7", "--set=level=2" or "--size=320x180". */
  flags?: readonly string[];
  /** The seconds of game time after which the test fails; 60 by default. */
  timeout?: number;
  /** Leaves the test out, and reports that. */
  skip?: boolean;
}

/** Declares a test. Each gets a game of its own, which has started and has run no tick. */
export function test(name: string, body: () => void | Promise<void>): void;
/** Declares a test with options. */
export function test(name: string, options: TestOptions, body: () => void | Promise<void>): void;

/** Holds an action from the next tick on, fully or by a share from 0 to 1. */
export function press(action: Action, level?: number, player?: number): void;
/** Lets go of an action, or of all. */
export function release(action?: Action, player?: number): void;
/** Holds an action for one tick, and runs one more without it. */
export function tap(action: Action, player?: number): Promise<void>;

/** Moves a key, button, trigger or half axis, such as "w" or "pad1:+leftx", fully or to a level from 0 to 1. Its pad is plugged in if need be. */
export function setControl(name: string, level?: number): void;
/** Holds a control for one tick, and runs one more without it. */
export function tapControl(name: string): Promise<void>;
/** Plugs in a pad; by default gamepad 0. */
export function plug(pad?: number, kind?: "gamepad" | "joystick"): void;
/** Unplugs a pad; by default number 0. */
export function unplug(pad?: number): void;
/** Puts the pointer at a place in the window, with no motion. */
export function pointAt(point: Vec2Like): void;
/** Moves the mouse to the right and down, and with it the pointer unless that is captured. */
export function moveMouse(by: Vec2Like): void;
/** Turns the wheel away from the player. */
export function scroll(notches: number): void;
/** Types characters for the next tick. They work no action, but "\n", "\t" and "\b" tap Enter, Tab and Backspace. */
export function typeText(text: string): void;

/** Runs so many frames of one tick each; one by default. */
export function ticks(count?: number): Promise<void>;
/** Runs so much game time. */
export function seconds(duration: number): Promise<void>;
/** Runs ticks until a condition holds, and returns its value. It fails after so many seconds of game time; 10 by default. */
export function until<T>(condition: () => T, timeout?: number): Promise<NonNullable<T>>;

/** Returns the object at a path, or fails the test and names the nearest one. */
export function at<T extends Handle = Node>(path: string): T;
/** Returns the hash of the simulation, as --hash prints it. */
export function hash(): string;
/** Whether the game has called quit. */
export function quitting(): boolean;

export interface ScreenshotOptions {
  /** How far a colour's channel may be off, from 0 to 1, before its pixel counts as different; 0.03 by default. */
  tolerance?: number;
  /** The share of the pixels that may be different, from 0 to 1; 0.001 by default. */
  share?: number;
}

/** Runs one tick, and compares its picture with screenshots/NAME.png beside the test's file. */
export function screenshot(name: string, options?: ScreenshotOptions): Promise<void>;

export interface Matchers {
  /** The same checks, which must then fail. */
  readonly not: Matchers;
  /** It is this very value or object. */
  toBe(expected: unknown): void;
  /** It has the same content. A vector equals the list of its numbers. */
  toEqual(expected: unknown): void;
  /** As toEqual, but each number may be off by a distance; 0.001 by default. */
  toBeNear(expected: unknown, distance?: number): void;
  /** It has these properties, as toEqual compares them, and maybe others. */
  toHave(properties: Record<string, unknown>): void;
  /** It is a number above this one. */
  toBeGreaterThan(bound: number): void;
  /** It is a number that is not below this one. */
  toBeGreaterThanOrEqual(bound: number): void;
  /** It is a number below this one. */
  toBeLessThan(bound: number): void;
  /** It is a number that is not above this one. */
  toBeLessThanOrEqual(bound: number): void;
  /** It counts as true. */
  toBeTruthy(): void;
  /** It is a list with this item, or a string with this part. */
  toContain(item: unknown): void;
  /** It is a list or a string of this length. */
  toHaveLength(length: number): void;
  /** It is the path of an object, or a node that has not been destroyed. */
  toExist(): void;
  /** It is a function that throws, with a message that has this part or matches this pattern. */
  toThrow(message?: string | RegExp): void;
}

/** Starts a check of a value. The label, if any, begins the message of a failure. */
export function expect(value: unknown, label?: string): Matchers;
