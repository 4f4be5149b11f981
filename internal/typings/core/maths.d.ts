// Values

interface Lanes extends Iterable<number> {
  [lane: number]: number;
  /** How many numbers it has, as for an array; not its magnitude. */
  readonly length: number;
  /** Returns a copy that no longer follows the object it was read from. */
  clone(): this;
}
/** Read from an object, a vector is a live view: it follows the object, and a write to it changes the object. */
export interface Vec3 extends Lanes { x: number; y: number; z: number }
export interface Vec2 extends Lanes { x: number; y: number }
export interface Quat extends Lanes { x: number; y: number; z: number; w: number }
export interface Color extends Lanes { r: number; g: number; b: number; a: number }

export type Vec2Like = readonly number[] | { x: number; y: number };
export type Vec3Like = readonly number[] | { x: number; y: number; z: number };
export type QuatLike = readonly number[] | { x: number; y: number; z: number; w: number };
/** Three or four numbers from 0 to 1, or "#rrggbb". */
export type ColorLike = readonly number[] | { r: number; g: number; b: number; a?: number } | `#${string}`;

type Given<T> = T extends Quat ? QuatLike : T extends Vec3 ? Vec3Like : T extends Vec2 ? Vec2Like : T extends Color ? ColorLike : T;
