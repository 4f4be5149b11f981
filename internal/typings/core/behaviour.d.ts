// Behaviours and time

/** What a behaviour's module exports by default. Every hook is optional. */
export class Behaviour<N extends Handle = Node> {
  constructor(node: N);
  /** The object that it is attached to. */
  readonly node: N;
  /** Editable properties with their defaults, which a node can override. Declare them as a field: props = { speed: 2 }. */
  readonly props: object;
  /** Plain data, which is in snapshots and the hash. Other fields are not. */
  state: object;
  /** Runs once, before the first tick hook. */
  start?(): unknown;
  /** Runs in place of start after a restore, with the saved state. */
  resume?(): unknown;
  /** Advances the game by one tick. */
  tick?(dt: number): void;
  /** Presents one frame. It cannot change the simulation. */
  update?(dt: number): void;
  /** Runs when the node is destroyed or loses the behaviour. */
  destroy?(): unknown;
  /** Gets each signal of its node. */
  signal?(name: string, ...args: unknown[]): unknown;
  /** Calls one of its methods after so much game time. The timer is in snapshots, with a copy of the arguments. */
  after(seconds: number, method: keyof this & string, ...args: unknown[]): void;
  /** Calls one of its methods at intervals of game time, at most once a tick. The timer is in snapshots. */
  every(seconds: number, method: keyof this & string, ...args: unknown[]): void;
  /** Ends its timers that name a method. */
  cancel(method: keyof this & string): void;
}

export interface ScriptComponent {
  props: Readonly<Record<string, unknown>>;
  readonly behaviour: Behaviour | null;
  listProps(): { name: string; type: PropType; default: unknown; value: unknown }[];
}

/** What a behaviour's prop holds. */
export type PropType = "number" | "boolean" | "string" | "node" | "vec2" | "vec3" | "quat" | "color" | "list" | "object";

export interface Common {
  once<T = unknown>(signal: string): Promise<T>;
}

/** Calls a function in each tick. It returns a function that ends that. */
export function onTick(callback: (dt: number) => void): () => void;
/** Calls a function in each frame, where it cannot change the simulation. It returns a function that ends that. */
export function onFrame(callback: (dt: number) => void): () => void;
/** Resolves after so much game time, and no sooner than the next tick. */
export function wait(seconds: number): Promise<void>;
/** Resolves after so many ticks; by default, in the next. */
export function waitTicks(count?: number): Promise<void>;

declare global {
  /** Prints to standard output. */
  const console: Record<"log" | "info" | "debug" | "warn" | "error" | "trace", (...values: unknown[]) => void> & {
    /** Prints its place and the values if the condition is false. */
    assert(condition: unknown, ...values: unknown[]): void;
  };
  /** Calls a function after so much game time, and no sooner than the next tick. */
  function setTimeout<A extends unknown[]>(callback: (...args: A) => void, milliseconds?: number, ...args: A): number;
  /** Calls a function at intervals of game time, at most once a tick. */
  function setInterval<A extends unknown[]>(callback: (...args: A) => void, milliseconds?: number, ...args: A): number;
  function clearTimeout(id: number | undefined): void;
  function clearInterval(id: number | undefined): void;
  function queueMicrotask(callback: () => void): void;
}
