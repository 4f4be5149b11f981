// Click a shape to lift it, and right-click the ground to drop a ball. One
// camera draws a map in the corner, and another the picture on the monitor.
import { color, create, draw, input, lookup, onFrame, onTick, screen, spawn } from "carina";

create("Camera", "/game/camera", { position: [0, 5, 9] }).lookAt([0, 0.5, 0]);
create("Camera", "/game/map", {
  height: 14,
  position: [0, 30, 0],
  euler: [-Math.PI / 2, 0, 0],
  viewport: { x: 0.78, y: 0.64, width: 0.2, height: 0.33 },
});
create("Camera", "/game/watcher", { target: "side", resolution: [320, 180], position: [6, 1.5, 2] }).lookAt([0, 0.5, 0]);
create("Shape", "/game/monitor", { shape: "quad", size: [4, 2.25, 1], position: [0, 2.4, -4], texture: "camera:side", unlit: true });

const ground = create("Shape", "/game/ground", { shape: "plane", size: 12, color: "#8a9a78" });
for (const [i, shape] of /** @type {const} */ (["box", "sphere", "cone", "cylinder", "capsule"]).entries()) {
  create("Shape", `/game/${shape}`, { shape, size: [1, shape === "capsule" ? 1.6 : 1, 1], position: [2 * i - 4, 0.8, 0], color: color.hsv(i / 5, 0.6, 0.9) });
}

onTick(() => {
  const hit = input.pressed("click") && screen.pick(input.pointer);
  if (hit && hit.node !== ground) hit.node.tween({ position: hit.node.position.add([0, 1, 0]) }, 0.3, { ease: "outBack" });
  const place = input.pressed("drop") && screen.toGround(input.pointer, 0.25);
  if (place) spawn("Shape", { shape: "sphere", size: 0.5, position: place, gloss: 0.8 });
});

const gfx = lookup("/sys/servers/gfx");
onFrame(() => {
  if (input.pressed("stats")) gfx.showStats = !gfx.showStats;
  if (input.pressed("debugView")) gfx.nextDebugView();
  draw.text(`Left: lift   Right: drop   F3: frame times   F4: debug view (${gfx.debugView})`, 12, draw.size.y - 28);
  const hit = screen.pick(input.pointer);
  if (hit) {
    draw.arrow(hit.point, hit.point.add(hit.normal), "#ffff00");
    draw.label(hit.node.path || "a ball", hit.point.add(hit.normal));
  }
});
