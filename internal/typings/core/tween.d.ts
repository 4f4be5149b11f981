// Tweens

/** The name of a curve. An in curve starts slowly, an out curve ends slowly, and an inOut curve does both. */
export type Ease =
  | "linear"
  | `${"in" | "out" | "inOut"}${"Sine" | "Quad" | "Cubic" | "Quart" | "Expo" | "Circ" | "Back" | "Elastic" | "Bounce"}`;

/** How a tween plays. */
export interface TweenOptions {
  /** How the pace changes. The default is "linear". */
  ease?: Ease;
  /** Seconds before it starts, from the values that the members have then. */
  delay?: number;
  /** How many more times it plays. */
  repeat?: number;
  /** Whether it plays until it is stopped. */
  loop?: boolean;
  /** Whether each play goes there and back, taking the duration each way. */
  pingPong?: boolean;
}

/** Where a tween goes: whole members, or single numbers of them, such as "position.y" or `position: { y }`. */
export type TweenGoals<T> = {
  [K in keyof Properties<T>]?: Properties<T>[K] | (K extends keyof T ? SomeNumbers<T[K]> : never);
} & { [lane: `${string}.${string}`]: number };

type SomeNumbers<T> = T extends object ? { [K in keyof T as T[K] extends number ? K : never]?: number } : never;

export interface Common {
  /** Moves members smoothly to new values, in place of their earlier tweens. Gives true once they arrive, and false if it is cut short. */
  tween(to: TweenGoals<this>, seconds: number, options?: TweenOptions): Promise<boolean>;
}
