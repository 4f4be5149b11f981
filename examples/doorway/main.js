// Two hundred agents swap sides through one doorway: carina run examples/doorway
// Drag to orbit. P shows their paths.
import { ai, create, input, onTick, spawn, wait } from "carina";

create("MayaCamera", "/game/camera", { target: [0, 0, 1], yaw: 0.15, pitch: 0.85, distance: 23 });
create("Light", "/game/sun", { position: [3, 8, 5] }).lookAt([0, 0, 0]);
create("Shape", "/game/floor", { size: [44, 1, 28], position: [0, -0.5, 0], color: "#8d9478" }).add("Collider");
for (const z of [-8.5, 8.5]) spawn("Shape", { size: [1, 2.4, 11], position: [0, 1.2, z], color: "#6f7480" }).add("Collider");
create("NavMesh", "/game/ways");

const walkers = Array.from({ length: 200 }, (_, i) => {
  const side = i < 100 ? -1 : 1;
  const x = side * (5 + 1.3 * (Math.floor(i / 10) % 10));
  const z = 1.3 * ((i % 10) - 4.5);
  const color = side < 0 ? "#e0603c" : "#3c86e0";
  const body = spawn("Shape", { shape: "capsule", size: [0.6, 1.7, 0.6], position: [x, 0.85, z], color });
  return { agent: body.add("Agent", { lift: 0.85 }).Agent, x, z };
});

(async () => {
  for (let flip = -1; ; flip = -flip) {
    const results = await Promise.all(walkers.map(({ agent, x, z }) => agent.goTo([flip * x, 0, z])));
    console.log(results.filter(Boolean).length, "arrived");
    await wait(2);
  }
})();

onTick(() => {
  if (input.pressed("paths")) ai.showPaths = !ai.showPaths;
});
