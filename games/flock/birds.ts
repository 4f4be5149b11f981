// The birds. Their systems keep to the numeric subset, so they are compiled;
// `carina bench games/flock` says so.
import { clamp, color, component, spawnMany, system, time, type Vec3 } from "carina";
import { lantern, trail } from "./lantern";

declare module "carina" {
  interface Components {
    Bird: { velocity: Vec3; place: number; across: number; above: number; rank: number };
  }
}

const BANDS = 100;
const STRANDS = 5;
const SPIN = 0.55; // radians a second
const PULL = 1.1; // how keenly a bird makes for its place, per second
const GUST = 9; // metres a second
const AGILITY = 2.5;

// A bird's place is a distance along the trail, in links, and an offset that circles it.
component("Bird", { velocity: [0, 0, 1], place: 0, across: 0, above: 0, rank: 0 });

let hatching = 0; // the tick in which the birds find their places
let spacing = 0; // links between one rank and the next

const fraction = (x: number) => x - Math.floor(x);

/** Close to the sine of so many turns, at a fraction of its cost. */
function wave(turns: number): number {
  const x = 2 * fraction(turns) - 1;
  return 4 * x * (Math.abs(x) - 1);
}

/** The point at a distance along the trail. The loop is unrolled, as its count is the same for all. */
function along(place: number): { x: number; y: number; z: number } {
  let x = 0;
  let y = 0;
  let z = 0;
  for (let i = 0; i < trail.length; i++) {
    const weight = Math.max(1 - Math.abs(place - i), 0);
    const point = trail[i].position;
    x += weight * point.x;
    y += weight * point.y;
    z += weight * point.z;
  }
  return { x, y, z };
}

/** Spawns the birds in bands of one colour. All that a bird gets of its own is a rank. */
export function addBirds(count: number): void {
  for (let band = 0; band < BANDS; band++) {
    const first = Math.floor((band * count) / BANDS);
    const birds = spawnMany("Shape", Math.floor(((band + 1) * count) / BANDS) - first, {
      shape: "octahedron",
      size: [0.5, 0.12, 0.42],
      color: color.hsv(0.14 - (0.64 * band) / BANDS, 0.72, 1),
      Bird: {},
    }) as unknown as { rank: number }[];
    for (let i = 0; i < birds.length; i++) birds[i].rank = first + i;
  }
  hatching = time.tick + 1;
  spacing = (trail.length - 1) / count;
}

system("hatch", ["Transform", "Bird"], (t, bird) => {
  if (time.tick > hatching) return; // the same for all birds, so later ticks skip the rest
  const { rank } = bird;
  const place = clamp(rank * spacing + 0.9 * (fraction(rank * 0.7548777) - 0.5), 0, trail.length - 1);
  const radius = (3 + place * (3 - 0.22 * place)) * (0.5 + fraction(rank * 0.618034));
  const turns = (rank % STRANDS) / STRANDS + 0.13 * place + 0.05 * fraction(rank * 0.5698403);
  const { x, y, z } = along(place);
  bird.place = place;
  bird.across = radius * wave(turns + 0.25);
  bird.above = radius * wave(turns);
  t.position = [x + bird.across, y + bird.above, z];
});

system("circle", ["Bird"], (bird, dt) => {
  bird.across -= bird.above * SPIN * dt;
  bird.above += bird.across * SPIN * dt;
});

system("steer", ["Transform", "Bird"], ({ position: p }, bird, dt) => {
  const goal = along(bird.place);
  const spread = 1 + 2.5 * lantern.Pilot.alarm;
  const drift = 0.07 * time.now;
  // Gusts that vary slowly through space fold the strands into sheets.
  const x = PULL * (goal.x + spread * bird.across - p.x) + GUST * wave(p.y / 47 + drift);
  const y = PULL * (goal.y + spread * bird.above - p.y) + GUST * wave(p.z / 61 + p.x / 83 - drift);
  const z = PULL * (goal.z + spread * bird.across * wave(bird.place / 7) - p.z) + GUST * wave(p.x / 53 + drift);
  const v = bird.velocity;
  const keen = AGILITY * dt;
  bird.velocity = [v.x + (x - v.x) * keen, v.y + (y - v.y) * keen, v.z + (z - v.z) * keen];
});

system("fly", ["Transform", "Bird"], (t, bird, dt) => {
  const { x, y, z } = bird.velocity;
  t.position.x += x * dt;
  t.position.y += y * dt;
  t.position.z += z * dt;
  // The turn from +Z to the velocity. A rotation need not have length 1.
  t.rotation = [-y, x, 0, Math.sqrt(x * x + y * y + z * z) + z + 1e-3];
  t.scale.x = 1 + 0.4 * wave(3 * time.now + 997 * bird.place);
});
