// Gold and plastic from polished to matte, clear and frosted glass, and two
// shaders of our own. Edit a file in shaders/ while it runs.
import { create } from "carina";

create("Camera", "/game/camera", { position: [0, 3.6, 6.4], fov: 0.8 }).lookAt([0, 0.6, 0]);
create("Shape", "/game/floor", {
  shape: "plane",
  size: 40,
  Material: { shader: "shaders/tiles.glsl", params: { dark: "#55606e" } },
});

for (let i = 0; i < 5; i++) {
  const roughness = i / 4;
  const x = 1.3 * (i - 2);
  create("Shape", `/game/gold${i}`, { shape: "sphere", position: [x, 0.5, -1.8], Material: { albedo: "#ffe29b", metallic: 1, roughness } });
  create("Shape", `/game/plastic${i}`, { shape: "sphere", position: [x, 0.5, -0.2], Material: { albedo: "#c02828", roughness } });
}

const glass = { transmission: 1, thickness: 1, roughness: 0 };
create("Shape", "/game/clear", { shape: "sphere", position: [-2, 0.5, 1.6], Material: { ...glass, thickness: 0.5 } });
create("Shape", "/game/frosted", {
  position: [-0.7, 0.5, 1.6],
  size: [1, 1, 0.3],
  Material: { ...glass, roughness: 0.35, attenuationColor: "#90e0c0", attenuationDistance: 0.3 },
});
create("Shape", "/game/lamp", { shape: "sphere", size: 0.5, position: [0.6, 0.25, 1.6], Material: { emission: "#40a0ff", emissionStrength: 6 } });

create("Shape", "/game/ember", {
  shape: "sphere",
  position: [2, 0.6, 1.6],
  Material: { albedo: "#505058", doubleSided: true, amount: 0.3, shader: "shaders/burn.glsl" },
}).tween({ Material: { amount: 0.8 } }, 2, { pingPong: true, loop: true });
