// Islands in the sea, and the ways between them. The course runs along -Z.
import { create, onTick, spawn, time } from "carina";

const grass = "#6fae4e";
const rock = "#b59a78";
const stone = "#d8d2c4";
const wood = "#b9803f";
const blue = "#3f7fc4";

/** A Collider fits the Shape that it is added to, and alone it is static.
 * @param {number[]} position @param {number[]} size @param {import("carina").ColorLike} color @param {object} more */
const solid = (position, size, color, more = {}) => spawn("Shape", { position, size, color, ...more }).add("Collider");

/** @param {number} x @param {number} top @param {number} z @param {number} width @param {number} depth */
function island(x, top, z, width, depth) {
  solid([x, top - 0.15, z], [width, 0.3, depth], grass);
  solid([x, top - 4.3, z], [width - 0.4, 8, depth - 0.4], rock);
}

/** @param {number} x @param {number} y @param {number} z */
function tree(x, y, z) {
  solid([x, y + 0.6, z], [0.35, 1.2, 0.35], "#7a5334", { shape: "cylinder" });
  for (let i = 0; i < 3; i++) spawn("Shape", { shape: "cone", position: [x, y + 1.8 + 0.7 * i, z], size: [2.2 - 0.5 * i, 1.5, 2.2 - 0.5 * i], color: "#2f7d4a" });
}

create("Sky", "/game/sky", { hour: 15, clouds: 0.35, heading: 0.6 });
create("Fog", "/game/haze", { density: 0.004 });
create("Water", "/game/sea", { size: [2000, 2000], position: [0, -2.5, 0] });

// The first island has a terrace, with stairs and a ramp up to it, and crates to shove.
island(0, 0, 0, 16, 14);
island(0, 1.6, -10, 16, 6);
for (let i = 0; i < 8; i++) solid([0, 0.1 + 0.2 * i, -5.4 - 0.2 * i], [3, 0.2, 3.2 - 0.4 * i], stone);
const tilt = Math.atan2(1.6, 4);
solid([-5, 0.8 - 0.15 * Math.cos(tilt), -5 - 0.15 * Math.sin(tilt)], [2.5, 0.3, Math.hypot(1.6, 4)], wood, { euler: [tilt, 0, 0] });
for (const [i, [x, y, z]] of [[4, 0.45, -1], [5, 0.45, -1.2], [4.5, 1.35, -1.1], [2.8, 0.45, 1.5]].entries()) {
  create("Shape", `/game/crates/${i}`, { position: [x, y, z], size: 0.9, color: i % 2 ? wood : "#cf9a55" }).add("Collider").add("RigidBody", { mass: 25 });
}
for (const [x, y, z] of [[-6.5, 0, 2], [6.8, 0, -5], [-6.5, 1.6, -11.5], [5.5, 1.6, -11], [4.5, 5.6, -40]]) tree(x, y, z);

// Kinematic bodies carry the knight, whether the game moves them or gives them a velocity.
const ferry = create("Shape", "/game/ferry", { size: [3, 0.4, 3], color: blue }).add("Collider").add("RigidBody", { kinematic: true });
const lift = create("Shape", "/game/lift", { size: [3, 0.4, 3], color: blue }).add("Collider").add("RigidBody", { kinematic: true });
create("Shape", "/game/wheel", { shape: "cylinder", size: [7, 0.4, 7], position: [0, 1.4, -26.6], color: stone })
  .add("Collider")
  .add("RigidBody", { kinematic: true, angularVelocity: [0, 0.6, 0] });
create("Shape", "/game/wheel/bar", { size: [6.6, 0.5, 0.3], position: [0, 0.45, 0], color: "#d4553c" }).add("Collider");
solid([0, -2.8, -26.6], [1.5, 8, 1.5], rock, { shape: "cylinder" });

/** Goes from 0 to 1 and back in eight seconds, and waits at each end. @param {number} seconds */
const shuttle = (seconds) => Math.min(Math.max(0.5 - 0.6 * Math.cos((seconds * Math.PI) / 4), 0), 1);
function place() {
  const along = shuttle(time.tick / 60);
  ferry.position = [0, 1.4, -14.55 - 7 * along];
  lift.position = [0, 1.4 + 4 * along, -31.7];
}
place();
onTick(place);

// The goal is a keep on a crag.
island(0, 5.6, -38.3, 12, 10);
solid([-3, 8.1, -40.5], [3.6, 5, 3.6], stone, { shape: "cylinder" });
spawn("Shape", { shape: "cone", position: [-3, 11.9, -40.5], size: [4.6, 2.6, 4.6], color: "#d4553c" });

export const start = [0, 0, 3];
export const coinPlaces = [
  [0, 1, 0],
  [0, 1.9, -5.2],
  [-5, 1.9, -5],
  [4.5, 3, -1.1],
  [0, 2.6, -10],
  [0, 2.6, -18],
  [2.5, 3, -26.6],
  [0, 6.6, -37],
];
