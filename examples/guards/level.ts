// A walled yard with a storehouse, and a vault that has a door and a back way.
import { type ColorLike, create, spawn } from "carina";

type Point = [number, number, number];

export const start: Point = [-11.5, 0, 7.5];

create("Sky", "/game/sky", { hour: 13.8, clouds: 0.2 });
spawn("Shape", { shape: "plane", size: [300, 0, 300], position: [0, -0.25, 0], color: "#587a45" });
spawn("Shape", { size: [28, 0.5, 20], position: [0, -0.25, 0], color: "#77705f" }).add("Collider");
spawn("Shape", { size: [9, 0.02, 7], position: [9.5, 0, -6.5], color: "#6a4a48" });
spawn("Shape", { shape: "cylinder", size: [2.4, 0.03, 2.4], position: start, color: "#6fb8ee" });

/** A wall between two places on the plan. */
function wall(x0: number, z0: number, x1: number, z1: number, height = 2.1, color: ColorLike = "#8f8a86", top: ColorLike = "#d8d2c6") {
  const [width, depth] = [x1 - x0 + 0.6, z1 - z0 + 0.6];
  const [x, z] = [(x0 + x1) / 2, (z0 + z1) / 2];
  spawn("Shape", { size: [width, height, depth], position: [x, height / 2, z], color }).add("Collider");
  spawn("Shape", { size: [width + 0.12, 0.12, depth + 0.12], position: [x, height, z], color: top });
}
const hedge = (x0: number, z0: number, x1: number, z1: number) => wall(x0, z0, x1, z1, 1.9, "#35602f", "#47783a");

wall(-14, -10, 14, -10);
wall(-14, 10, 14, 10, 1); // low, so that it hides nothing from the camera
wall(-14, -10, -14, 10);
wall(14, -10, 14, 10);
wall(5, -7, 5, -3);
wall(5, -3, 8, -3);
wall(11, -3, 14, -3);
wall(-7, -4, -2, -1, 2.4, "#d3c3a2", "#a24d38");
hedge(-13.4, 4.6, -8.5, 4.6);
hedge(-4, 5.5, 0, 5.5);
hedge(1.6, -6, 1.6, -2);
hedge(6, 3.5, 10, 3.5);

for (const x of [-14, 14]) {
  for (const z of [-10, 10]) {
    spawn("Shape", { shape: "cylinder", size: [2, 3, 2], position: [x, 1.5, z], color: "#8f8a86" }).add("Collider");
    spawn("Shape", { shape: "cone", size: [2.6, 1.6, 2.6], position: [x, 3.8, z], color: "#a24d38" });
  }
}
for (let i = 0; i < 22; i++) {
  const tall = 3.5 + ((i * 7) % 5) * 0.4;
  const [x, z] = i < 12 ? [3.4 * i - 19, -13 - (i % 3)] : [(i % 2 ? 1 : -1) * (17.5 + (i % 3)), 2.1 * i - 35];
  spawn("Shape", { shape: "cone", size: [2.6, tall, 2.6], position: [x, tall / 2 - 0.25, z], color: "#3c6b3e" });
}
const crates: Point[] = [[-11.8, 0.6, -8.2], [-10.4, 0.6, -8.5], [-11.2, 1.8, -8.3], [12.4, 0.6, 7], [12.2, 0.6, 5.6]];
for (const position of crates) spawn("Shape", { size: 1.2, position, euler: [0, position[0], 0], color: "#a9773f" }).add("Collider");

create("NavMesh", "/game/ways");

// While the door is shut, paths go round by the back way.
export const door = create("Shape", "/game/door", { size: [2.4, 2, 0.25], position: [9.5, 1, -3], color: "#6e4424" })
  .add("Collider")
  .add("RigidBody", { kinematic: true })
  .add("NavDoor");

export const gem = create("Shape", "/game/gem", { shape: "octahedron", size: [0.6, 0.9, 0.6], position: [12, 1, -6.5], color: "#ffc629" });
gem.add("Material", { albedo: "#ffc629", emission: "#ff9d00", emissionStrength: 1.5 });

export const beats: Point[][] = [
  [[-9, 0, 1.5], [0, 0, 1.5], [0, 0, -6.5], [-9, 0, -6.5]],
  [[12, 0, 1], [3.5, 0, 1], [3.5, 0, 7], [10, 0, 7]],
  [[9.5, 0, -8.5], [3.3, 0, -8.5], [3.3, 0, -1], [9.5, 0, -1]],
];
