// A day passes over an island, in a minute: a sky with clouds, mist, water and a mirror.
import { create, onTick } from "carina";

const sky = create("Sky", "/game/sky", { hour: 16, clouds: 0.4, heading: -1.2 });
create("Fog", "/game/mist", { density: 0.008, falloff: 0.2 });
create("Water", "/game/sea", { size: [2000, 2000] });
create("Camera", "/game/camera", { position: [-4, 2.5, 10] }).lookAt([0, 1.5, 0]);

create("Shape", "/game/island", { shape: "sphere", size: [18, 5, 14], color: "#d9bf8c", position: [1, -2.1, 0] });
create("Mirror", "/game/mirror", { size: [3, 2.4], position: [2, 1.5, -1] });
create("Shape", "/game/frame", { size: [3.2, 2.6, 0.1], color: "#4a2f1b", position: [2, 1.5, -1.06] });
create("Shape", "/game/ball", { shape: "sphere", color: "#d02818", gloss: 0.9, position: [2.6, 0.85, 1.2] });
for (let i = 0; i < 8; i++) {
  create("Shape", `/game/post${i}`, { shape: "cylinder", size: [0.4, 6, 0.4], color: "#7a5c40", position: [-5, -1, 2 - 5 * i] });
}

onTick((dt) => {
  sky.hour = (sky.hour + 0.4 * dt) % 24;
});
