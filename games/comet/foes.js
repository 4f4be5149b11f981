import { audio, color, component, lookup, random, spawn, system } from "carina";
import { HEIGHT, WIDTH } from "./space.js";

component("Hazard", { radius: 3 });
component("Foe", { health: 1, points: 10 });
component("Gun", { wait: 1 });

/** @param {string} name @param {number} frameSize @param {number} count */
const look = (name, frameSize, count) => ({ texture: `textures:${name}.png`, frameSize, count, nearest: true, order: 1 });
const tail = { rate: 90, lifetime: 0.6, velocity: [0, 7, 0], spread: 3, size: 14, endSize: 2, color: color("#3f9fff"), additive: true };

const kinds = [
  { perSecond: 0.9, speed: 45, parts: { ...look("rock", 32, 16), Hazard: { radius: 12 }, Foe: { health: 3, points: 10 } } },
  { perSecond: 0.35, speed: 32, parts: { ...look("drone", 24, 2), Hazard: { radius: 9 }, Foe: { health: 2, points: 50 }, Gun: {} } },
  { perSecond: 0.2, speed: 115, parts: { ...look("comet", 16, 2), Hazard: { radius: 6 }, Foe: { points: 100 }, Emitter: tail } },
];

/** @param {number} dt @param {number} danger starts at 1, and multiplies how many come */
export function sendFoes(dt, danger) {
  for (const { perSecond, speed, parts } of kinds) {
    if (!random.chance(perSecond * danger * dt)) continue;
    const x = random.range(16, WIDTH - 16);
    const inwards = random.range(0, 0.5) * Math.sign(WIDTH / 2 - x);
    spawn("Flipbook", { ...parts, position: [x, -20, 0], Motion: { velocity: [inwards * speed, speed, 0] } });
  }
}

system("guns", ["Transform", "Gun"], (t, gun, dt) => {
  const ship = lookup("/game/ship");
  gun.wait -= dt;
  if (gun.wait > 0 || !ship || t.position.y > HEIGHT * 0.7) return;
  gun.wait = 1.6;
  const velocity = t.position.directionTo(ship.position).scale(80);
  spawn("Flipbook", { ...look("orb", 10, 2), order: 3, position: t.position, Hazard: {}, Motion: { velocity } });
  audio.play("sounds:orb.wav", { volume: 0.6 });
});
