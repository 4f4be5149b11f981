// Behaviours and time

/** What a behaviour's module exports by default. Every hook is optional. */
export class Behaviour<N extends Handle = Node> {
  constructor(node: N);
  /** The object that it is attached to. */
  readonly node: N;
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
}

/** Calls a function in each tick. It returns a function that ends that. */
export function onTick(callback: (dt: number) => void): () => void;
/** Calls a function in each frame, where it cannot change the simulation. It returns a function that ends that. */
export function onFrame(callback: (dt: number) => void): () => void;
/** Resolves after so much game time, and no sooner than the next tick. */
export function wait(seconds: number): Promise<void>;

declare global {
  /** Prints to standard output. */
  const console: Record<"log" | "info" | "debug" | "warn" | "error", (...values: unknown[]) => void>;
  /** Calls a function after so much game time, and no sooner than the next tick. */
  function setTimeout<A extends unknown[]>(callback: (...args: A) => void, milliseconds?: number, ...args: A): number;
  /** Calls a function at intervals of game time, at most once a tick. */
  function setInterval<A extends unknown[]>(callback: (...args: A) => void, milliseconds?: number, ...args: A): number;
  function clearTimeout(id: number | undefined): void;
  function clearInterval(id: number | undefined): void;
  function queueMicrotask(callback: () => void): void;
}
