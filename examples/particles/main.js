// A camp at dusk with the presets, an effect from a file, and debris. Edit particles/portal.toml while it runs.
import { create, onTick, particles, time } from "carina";

create("Sky", "/game/sky", { hour: 17.7, clouds: 0.4 });
create("Camera", "/game/camera", { position: [0, 2.2, 8] }).lookAt([0, 1.5, 0]);
create("Shape", "/game/ground", { shape: "plane", size: [200, 1, 200], color: "#59614d" });

create("Effect", "/game/fire", { source: "fire", position: [-1.2, 0, 3] });
create("Light", "/game/fire/glow", { kind: "point", color: "#ff9c50", intensity: 2, position: [0, 0.6, 0] });
create("Effect", "/game/smoke", { source: "smoke", position: [-6, 0, -2] });
create("Effect", "/game/sparks", { source: "sparks", size: 0.7, position: [1.6, 0, 3] });
create("Effect", "/game/portal", { source: "portal", position: [4.5, 1.6, 0] });
create("Effect", "/game/rain", { source: "rain", size: 0.8, position: [0, 0, -4] });

// An effect can also be a value. These particles are meshes, and cast shadows.
particles.define("debris", [
  {
    bursts: [{ count: 40 }],
    lifetime: 3,
    offset: [0, 0.3, 0],
    velocity: [0, 9, 0],
    spread: 0.8,
    speedVariation: 0.5,
    gravity: [0, -9.8, 0],
    planes: [{ position: [0, 0.08, 0], bounce: 0.35, friction: 0.6 }],
    model: "box",
    lit: true,
    color: "#7a6a58",
    alphaOverLife: [[0, 1]],
    size: 0.22,
    sizeVariation: 0.6,
    sizeOverLife: [
      [0.85, 1],
      [1, 0],
    ],
    spin: 14,
    spinOverLife: [
      [0.4, 1],
      [0.65, 0],
    ],
  },
]);

onTick(() => {
  if (time.tick % 240 !== 30) return;
  particles.play("explosion", [0, 0, -4]);
  particles.play("debris", [0, 0, -4]);
});
