// The place: a terrace with a colonnade, on a lake among hills.
import { create, random, spawn } from "carina";

const stone = { color: "#d9cdb8", gloss: 0.3 } as const;

export const sky = create("Sky", "/game/sky", { hour: 16.3, clouds: 0.35, heading: 0.05 });
create("Fog", "/game/haze", { density: 0.0016, falloff: 0.05 });
create("Water", "/game/lake", { size: [3000, 3000], position: [0, -0.55, 0], waves: 0.6 });
for (let i = 0; i < 26; i++) {
  const angle = (i / 26) * 2 * Math.PI;
  const reach = random.range(190, 330);
  const width = random.range(110, 220);
  spawn("Shape", {
    shape: "sphere",
    color: "#3f6130",
    size: [width, random.range(25, 70), width],
    position: [reach * Math.cos(angle), -6, reach * Math.sin(angle)],
  });
}

const paving = { shader: "shaders/paving.glsl" };
for (let step = 0; step < 4; step++) {
  create("Shape", `/game/terrace/step${step}`, {
    ...stone,
    size: [15 + 1.2 * step, 0.25, 9 + 1.2 * step],
    position: [0, -0.125 - 0.25 * step, 0],
    Material: paving,
  });
}

create("Shape", "/game/terrace/beam", { ...stone, size: [14.4, 0.45, 0.9], position: [0, 4.2, -3.7] });
for (let i = 0; i < 6; i++) {
  const at = `/game/terrace/column${i}`;
  const x = 2.6 * (i - 2.5);
  create("Shape", at, { ...stone, shape: "cylinder", size: [0.55, 4, 0.55], position: [x, 2, -3.7] });
  create("Shape", `${at}/base`, { ...stone, size: [0.85, 0.22, 0.85], position: [0, -1.89, 0] });
  create("Shape", `${at}/capital`, { ...stone, size: [0.8, 0.18, 0.8], position: [0, 1.89, 0] });
}
for (const [i, x] of [-5.2, 5.2].entries()) {
  create("Shape", `/game/terrace/banner${i}`, {
    shape: "quad",
    color: "#9c1f2b",
    size: [1.2, 2.6, 1],
    position: [x, 2.68, -3.7],
    Material: { shader: "shaders/banner.glsl", roughness: 0.9 },
  });
}
