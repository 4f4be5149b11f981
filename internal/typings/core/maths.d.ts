// Values

/** What vectors, rotations and colours share. Only `set` and the methods named InPlace change their receiver. */
interface Lanes<Like> extends Iterable<number> {
  [lane: number]: number;
  /** Returns a copy that no longer follows the object it was read from. */
  clone(): this;
  /** Takes the numbers of another, and returns this one. */
  set(other: Like): this;
  /** Takes new numbers, and returns this one. */
  set(...values: number[]): this;
  /** Whether no numbers differ by more than the tolerance, by default 1e-6. */
  equals(other: Like, tolerance?: number): boolean;
  /** Returns a new list of its numbers. */
  toArray(): number[];
}

/** What Vec2 and Vec3 share. */
interface Vector<Like> extends Lanes<Like> {
  /** Returns this + other × times. */
  add(other: Like, times?: number): this;
  /** Like add, but changes this one and returns it. */
  addInPlace(other: Like, times?: number): this;
  /** Returns this - other. */
  sub(other: Like): this;
  /** Like sub, but changes this one and returns it. */
  subInPlace(other: Like): this;
  /** Multiplies by a number, or by a vector number by number. */
  scale(factor: number | Like): this;
  /** Like scale, but changes this one and returns it. */
  scaleInPlace(factor: number | Like): this;
  /** Returns it at length 1. The zero vector stays zero. */
  normalize(): this;
  /** Like normalize, but changes this one and returns it. */
  normalizeInPlace(): this;
  /** Returns this at t = 0 and other at t = 1, and extrapolates beyond them. */
  lerp(other: Like, t: number): this;
  /** Like lerp, but changes this one and returns it. */
  lerpInPlace(other: Like, t: number): this;
  /** Steps toward a target, and never past it. */
  moveToward(target: Like, step: number): this;
  /** Like moveToward, but changes this one and returns it. */
  moveTowardInPlace(target: Like, step: number): this;
  /** Limits each number. */
  clamp(min: number | Like, max: number | Like): this;
  /** Like clamp, but changes this one and returns it. */
  clampInPlace(min: number | Like, max: number | Like): this;
  /** Shortens it to a length, if it is longer. */
  clampLength(max: number): this;
  /** Like clampLength, but changes this one and returns it. */
  clampLengthInPlace(max: number): this;
  /** Bounces it off a plane, whose normal may have any length. */
  reflect(normal: Like): this;
  /** Like reflect, but changes this one and returns it. */
  reflectInPlace(normal: Like): this;
  /** Returns the part that lies along another vector. */
  project(onto: Like): this;
  /** Returns the part that lies in a plane. */
  slide(normal: Like): this;
  /** Returns the opposite vector. */
  negate(): this;
  /** Returns the unit vector from this point to another. */
  directionTo(target: Like): this;
  /** Returns the smaller of each number. */
  min(other: number | Like): this;
  /** Returns the larger of each number. */
  max(other: number | Like): this;
  /** Applies Math.abs to each number. */
  abs(): this;
  /** Applies Math.floor to each number. */
  floor(): this;
  /** Applies Math.round to each number. */
  round(): this;
  /** Returns the dot product. */
  dot(other: Like): number;
  /** Returns the magnitude. */
  length(): number;
  /** Returns the square of the magnitude. */
  lengthSquared(): number;
  /** Returns the distance to another point. */
  distance(other: Like): number;
  /** Returns the square of the distance. */
  distanceSquared(other: Like): number;
  /** Returns the angle to another vector, from 0 to π. */
  angleTo(other: Like): number;
}

/** A point or a direction. Read from an object it is a live view: it follows the object, and a write to it changes the object. */
export interface Vec3 extends Vector<Vec3Like> {
  x: number;
  y: number;
  z: number;
  /** Returns the right-handed cross product. */
  cross(other: Vec3Like): Vec3;
  /** Returns it turned by a rotation. */
  rotate(rotation: QuatLike): this;
  /** Like rotate, but changes this one and returns it. */
  rotateInPlace(rotation: QuatLike): this;
}

/** A point or a direction in the plane. */
export interface Vec2 extends Vector<Vec2Like> {
  x: number;
  y: number;
  /** Returns the signed area of the parallelogram; positive if the other lies anticlockwise. */
  cross(other: Vec2Like): number;
  /** Returns the angle from the +X axis, from -π to π. */
  angle(): number;
  /** Returns it turned anticlockwise. */
  rotate(radians: number): this;
  /** Like rotate, but changes this one and returns it. */
  rotateInPlace(radians: number): this;
}

/** A rotation, as a quaternion. */
export interface Quat extends Lanes<QuatLike> {
  x: number;
  y: number;
  z: number;
  w: number;
  /** Returns the rotation that applies the other first and then this one, at length 1. */
  multiply(other: QuatLike): this;
  /** Like multiply, but changes this one and returns it. */
  multiplyInPlace(other: QuatLike): this;
  /** Turns from this at t = 0 to the other at t = 1, the short way round. */
  slerp(other: QuatLike, t: number): this;
  /** Like slerp, but changes this one and returns it. */
  slerpInPlace(other: QuatLike, t: number): this;
  /** Turns by at most an angle toward a target. */
  rotateToward(target: QuatLike, radians: number): this;
  /** Like rotateToward, but changes this one and returns it. */
  rotateTowardInPlace(target: QuatLike, radians: number): this;
  /** Returns a vector turned by it. */
  rotate(vector: Vec3Like): Vec3;
  /** Returns the rotation that undoes it. */
  inverse(): Quat;
  /** Returns it at length 1. */
  normalize(): Quat;
  /** Returns the dot product of the four numbers. */
  dot(other: QuatLike): number;
  /** Returns the size of the shortest turn to another, from 0 to π. */
  angleTo(other: QuatLike): number;
  /** Returns the angles that quat.euler turns into it. */
  toEuler(): Vec3;
}

/** A colour in sRGB, with numbers from 0 to 1. */
export interface Color extends Lanes<ColorLike> {
  r: number;
  g: number;
  b: number;
  a: number;
  /** Returns this at t = 0 and the other at t = 1. */
  mix(other: ColorLike, t: number): this;
  /** Like mix, but changes this one and returns it. */
  mixInPlace(other: ColorLike, t: number): this;
  /** Multiplies channel by channel. */
  multiply(other: ColorLike): Color;
  /** Multiplies red, green and blue. */
  scale(factor: number): Color;
  /** Returns it with another opacity. */
  withAlpha(alpha: number): Color;
  /** Returns "#rrggbb", or "#rrggbbaa" unless it is opaque. */
  toHex(): `#${string}`;
  /** Returns what color.hsv takes. */
  toHSV(): [hue: number, saturation: number, value: number];
}

export type Vec2Like = readonly number[] | { x: number; y: number };
export type Vec3Like = readonly number[] | { x: number; y: number; z: number };
export type QuatLike = readonly number[] | { x: number; y: number; z: number; w: number };
/** Three or four numbers from 0 to 1, or "#rrggbb". */
export type ColorLike = readonly number[] | { r: number; g: number; b: number; a?: number } | `#${string}`;

type Given<T> = T extends Quat ? QuatLike : T extends Vec3 ? Vec3Like : T extends Vec2 ? Vec2Like : T extends Color ? ColorLike : T;

/** Makes a vector in the plane: zero, from its numbers, from one for both, or as a copy. */
export const vec2: {
  (like?: number | Vec2Like): Vec2;
  (x: number, y: number): Vec2;
  /** Returns the unit vector at an angle from the +X axis. */
  fromAngle(radians: number): Vec2;
};
/** Makes a vector: zero, from its numbers, from one for all, or as a copy. */
export function vec3(like?: number | Vec3Like): Vec3;
export function vec3(x: number, y: number, z: number): Vec3;
/** Makes a rotation: no turn, from its numbers, or as a copy. */
export const quat: {
  (like?: QuatLike): Quat;
  (x: number, y: number, z: number, w: number): Quat;
  /** Turns about an axis, anticlockwise when that points at the viewer. */
  axisAngle(axis: Vec3Like, radians: number): Quat;
  /** Rolls by z, then pitches by x, then yaws by y, in radians. */
  euler(x: number, y: number, z: number): Quat;
  euler(angles: Vec3Like): Quat;
  /** Turns +Z to a direction, and +Y as near to up as it can. For a camera, which looks along -Z, negate the direction. */
  look(forward: Vec3Like, up?: Vec3Like): Quat;
  /** Returns the shortest turn that takes one direction to another. */
  between(from: Vec3Like, to: Vec3Like): Quat;
};
/** Makes a colour: white, from its numbers, from "#rrggbb", or as a copy. */
export const color: {
  (like?: ColorLike): Color;
  (r: number, g: number, b: number, a?: number): Color;
  /** Each number runs from 0 to 1, and the hue wraps round. */
  hsv(hue: number, saturation: number, value: number, alpha?: number): Color;
};

/** Limits a number to a range. */
export function clamp(x: number, min: number, max: number): number;
/** Returns from at t = 0 and to at t = 1, and extrapolates beyond them. */
export function lerp(from: number, to: number, t: number): number;
/** Returns the t at which lerp gives x. */
export function inverseLerp(from: number, to: number, x: number): number;
/** Maps a number from one range to another, without limiting it. */
export function remap(x: number, fromMin: number, fromMax: number, toMin: number, toMax: number): number;
/** Goes from 0 to 1 as x crosses a range, level at both ends. */
export function smoothstep(from: number, to: number, x: number): number;
/** Steps toward a target, and never past it. */
export function moveToward(x: number, target: number, step: number): number;
/** Brings a number into the range from min up to max, as angles and clocks wrap round. */
export function wrap(x: number, min: number, max: number): number;
/** Converts an angle from degrees. */
export function radians(degrees: number): number;
/** Converts an angle from radians. */
export function degrees(radians: number): number;

/** Draws from the seeded numbers of Math.random. */
export const random: {
  /** Returns a number from min up to max. */
  range(min: number, max: number): number;
  /** Returns a whole number from min to max, both included. */
  int(min: number, max: number): number;
  /** Returns true with a probability from 0 to 1. */
  chance(probability: number): boolean;
  /** Returns one item of a list. */
  pick<T>(list: readonly T[]): T;
  /** Returns a new list with the items in a random order. */
  shuffled<T>(list: readonly T[]): T[];
  /** Returns a unit vector; all directions are equally likely. */
  direction(): Vec3;
};
