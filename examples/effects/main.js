// Two post effects of the game's own, and the engine's settings: carina run examples/effects
// Edit the files in renderpath/ while it runs.
import { create, draw, input, lookup, onFrame, onTick, spawn, time } from "carina";

const gfx = lookup("/sys/servers/gfx");
input.bind("curve", ["t"]);
input.bind("bloom", ["b"]);

create("Camera", "/game/camera", { position: [8, 6, 8] }).lookAt([0, 0.5, 0]);
create("Sky", "/game/sky", { hour: 16.8 });
create("Shape", "/game/floor", { shape: "plane", size: [60, 1, 60], color: "#6b7280" });
create("Shape", "/game/beacon", { shape: "sphere", position: [0, 1, 0] }).add("Material", { emission: "#ff8a3d", emissionStrength: 12 });
for (let i = 0; i < 12; i++) {
  const angle = (i * Math.PI) / 6;
  const height = 1 + (i % 3) * 0.7;
  spawn("Shape", { size: [0.8, height, 0.8], color: "#d9d4c7", position: [4 * Math.cos(angle), height / 2, 4 * Math.sin(angle)] });
}

/** @type {("neutral" | "aces" | "agx" | "none")[]} */
const curves = ["neutral", "aces", "agx", "none"];
onTick(() => {
  if (input.pressed("curve")) gfx.toneMap = curves[(curves.indexOf(gfx.toneMap) + 1) % curves.length];
  if (input.pressed("bloom")) gfx.bloom = gfx.bloom > 0 ? 0 : 0.15;
});
onFrame(() => {
  gfx.setPathVariable("radius", (time.now * 5) % 15);
  draw.text(`T: tone map (${gfx.toneMap})   B: bloom`, 16, 16);
});
