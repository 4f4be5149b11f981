// What is on show. Each thing under /game/exhibits is labelled with its name.
import { create } from "carina";

const plinth = { color: "#33373f", gloss: 0.5 } as const;

function stand(x: number, z: number, height: number, width = 0.8): [number, number, number] {
  create("Shape", `/game/terrace/plinth at ${x} ${z}`, { ...plinth, shape: "cylinder", size: [width, height, width], position: [x, height / 2, z] });
  return [x, height + 0.45, z];
}

const finishes = {
  chrome: { albedo: "#f4f4f4", metallic: 1, roughness: 0.03 },
  gold: { albedo: "#ffdb8f", metallic: 1, roughness: 0.22 },
  "brushed copper": { albedo: "#f7b9a0", metallic: 1, roughness: 0.48 },
  lacquer: { albedo: "#b3141c", roughness: 0.08 },
  clay: { albedo: "#3f78b5", roughness: 0.9 },
} as const;
for (const [i, [name, Material]] of Object.entries(finishes).entries()) {
  create("Shape", `/game/exhibits/${name}`, { shape: "sphere", size: 0.9, position: stand(1.1 * i - 5.3, 1.5 + 0.4 * i, 0.45), Material });
}

const glass = { transmission: 1, thickness: 0.6, roughness: 0 };
create("Shape", "/game/exhibits/glass", { shape: "sphere", size: 0.9, position: stand(1.9, 3.1, 0.5), Material: glass });
create("Shape", "/game/exhibits/frosted glass", {
  size: [1, 0.9, 0.2],
  position: stand(3.3, 2.4, 0.5, 1.1),
  Material: { ...glass, roughness: 0.3, attenuationColor: "#8fdcc0", attenuationDistance: 0.15 },
});
create("Shape", "/game/exhibits/emissive", {
  shape: "octahedron",
  size: [0.55, 0.85, 0.55],
  position: stand(4.9, 1.4, 0.9, 0.6),
  Material: { albedo: "#103050", emission: "#2fb4ff", emissionStrength: 4, roughness: 0.2 },
}).tween({ euler: [0, Math.PI / 2, 0] }, 2, { loop: true });

create("Model", "/game/exhibits/skinned model", { source: "art:hero.glb", position: [-0.7, 0.2, -0.6], euler: [0, 0.2, 0] }).play("Idle");
stand(-0.7, -0.6, 0.2, 1.6);
create("ReflectionProbe", "/game/probe", { size: [15, 8, 9], position: [-2, 2.5, 0.5] });

create("Shape", "/game/exhibits/mirror", { color: "#b08d4a", metallic: 1, gloss: 0.6, size: [1.95, 3.15, 0.1], position: [0, 1.6, -3.6] });
create("Mirror", "/game/exhibits/mirror/pane", { size: [1.75, 2.95], position: [0, 0, 0.06] });

create("Camera", "/game/watcher", { target: "watcher", resolution: [256, 192], fov: 0.6, position: [0.3, 1.7, 1.3] }).lookAt([-0.7, 1.55, -0.6]);
create("Shape", "/game/exhibits/second camera", { ...plinth, size: [1.75, 1.35, 0.1], position: [2.6, 2.2, -3.6] });
create("Shape", "/game/exhibits/second camera/picture", { shape: "quad", size: [1.6, 1.2, 1], position: [0, 0, 0.06], texture: "camera:watcher", unlit: true });
for (const [i, x] of [-0.7, 0.7].entries()) {
  create("Shape", `/game/exhibits/second camera/wire${i}`, { ...plinth, size: [0.03, 1.2, 0.03], position: [x, 1.25, 0] });
}
