// The land, and the line of the road over it. Places along the road count its points.
import { create, files, quat, type Quat, type Vec3, vec3, wrap } from "carina";

const course = files.readJSON("art:course.json") as { size: [number, number, number]; spacing: number; line: [number, number][] };

export const { line, size, spacing } = course;
export const HALF_WIDTH = 5.5;
export const LAKE = 9; // the height of the water

export const terrain = create("Terrain", "/game/land", {
  heightmap: "art:heights.png",
  size,
  Material: { shader: "ground.glsl", roughness: 1, params: { road: "art:road.png", grain: "art:grain.png", side: size[0], shore: LAKE } },
}).add("Collider");

const pointAt = (place: number) => line[wrap(place, 0, line.length)];

/** Returns the road's direction, in radians about Y from +Z. */
export function headingAt(place: number): number {
  const [from, to] = [pointAt(place - 1), pointAt(place + 1)];
  return Math.atan2(to[0] - from[0], to[1] - from[1]);
}

/** Returns a point so many metres to the left of the road's middle, and above the ground. */
export function beside(place: number, left = 0, up = 0): Vec3 {
  const heading = headingAt(place);
  const x = pointAt(place)[0] + left * Math.cos(heading);
  const z = pointAt(place)[1] - left * Math.sin(heading);
  return vec3(x, terrain.heightAt(x, z) + up, z);
}

/** Returns the turn of something that stands on the road and faces along it. */
export const facing = (place: number): Quat => quat.look(beside(place + 1).sub(beside(place - 1)));

/** Finds the nearest of the places from `first` to `last`, and how far away it is. */
export function nearest(x: number, z: number, first: number, last: number, step = 1): { place: number; distance: number } {
  let place = first;
  let least = Infinity;
  for (let i = first; i <= last; i += step) {
    const point = line[(i + line.length) % line.length];
    const squared = (point[0] - x) * (point[0] - x) + (point[1] - z) * (point[1] - z);
    if (squared < least) [place, least] = [i, squared];
  }
  return { place, distance: Math.sqrt(least) };
}
