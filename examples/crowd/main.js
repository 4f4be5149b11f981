// Three thousand knights, each in a pose of its own: carina run examples/crowd
// Drag to orbit, and turn the wheel to go closer. C makes those who stand cheer.
import { component, create, input, onTick, spawn, system } from "carina";

const KNIGHTS = 3000;
const source = "meshes:knight.glb";

create("MayaCamera", "/game/camera", { target: [0, 0, 12], yaw: 0.35, pitch: 0.3, distance: 22 });
create("Light", "/game/sun", { position: [5, 7, 6] }).lookAt([0, 0, 0]);
create("Shape", "/game/field", { shape: "plane", size: [2000, 0, 2000], color: "#7d9660" });

// Rings that go round, at the speeds at which the feet of their clips do not slide.
const rings = /** @type {const} */ ([
  { clip: "Walk", speed: 1.4, tint: "#ffffff" },
  { clip: "Run", speed: -4, tint: "#ffd9a0" },
  { clip: "Idle", speed: 0, tint: "#c8ffd8" },
]);
component("Round", { radius: 1, angle: 0, pace: 0 });

/** @type {ReturnType<typeof spawn<"Model">>[]} */
const standing = [];
for (let ring = 0, count = 0; count < KNIGHTS; ring++) {
  const { clip, speed, tint } = rings[Math.floor(ring / 3) % rings.length];
  const radius = 4 + 1.5 * ring + Math.floor(ring / 3);
  const places = Math.floor((2 * Math.PI * radius) / 1.7);
  for (let i = 0; i < places && count < KNIGHTS; i++, count++) {
    const angle = (2 * Math.PI * i) / places;
    const position = [radius * Math.sin(angle), 0, radius * Math.cos(angle)];
    const knight = spawn("Model", { source, tint, position, euler: [0, angle + (Math.sign(speed) * Math.PI) / 2, 0] });
    knight.play(clip);
    knight.time = 0.6 * Math.random(); // out of step
    if (speed === 0) standing.push(knight);
    else knight.add("Round", { radius, angle, pace: speed / radius });
  }
}

system("round", ["Transform", "Round"], (t, round, dt) => {
  round.angle += round.pace * dt;
  const half = round.angle / 2 + (round.pace > 0 ? Math.PI : -Math.PI) / 4;
  t.position.x = round.radius * Math.sin(round.angle);
  t.position.z = round.radius * Math.cos(round.angle);
  t.rotation.y = Math.sin(half);
  t.rotation.w = Math.cos(half);
});

let cheering = false;
onTick(() => {
  if (!input.pressed("cheer")) return;
  cheering = !cheering;
  for (const knight of standing) knight.play(cheering ? "Cheer" : "Idle", { fade: 0.3, speed: 0.8 + 0.4 * Math.random() });
});
