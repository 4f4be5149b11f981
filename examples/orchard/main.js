// A flight over 2,500 trees in a handful of draw calls. Far crowns take coarser
// meshes by themselves, apples show only from near, and nothing is uploaded twice.
import { color, create, draw, lookup, onFrame, onTick, spawn } from "carina";

const rows = 50;
const spacing = 5;

spawn("Shape", { shape: "plane", size: 2000, color: "#7d9a5b" });
for (let i = 0; i < rows * rows; i++) {
  const x = ((i % rows) - rows / 2) * spacing + Math.random();
  const z = (Math.floor(i / rows) - rows / 2) * spacing + Math.random();
  const width = 2.2 + Math.random();
  const leaves = color.hsv(0.22 + 0.1 * Math.random(), 0.6, 0.55);
  spawn("Shape", { shape: "cylinder", size: [0.3, 2, 0.3], position: [x, 1, z], color: "#6b4a32" });
  spawn("Shape", { shape: "sphere", size: width, position: [x, 2.6, z], color: leaves });
  for (let n = 0; n < 4; n++) {
    const [turn, rise] = [Math.random() * 2 * Math.PI, Math.random() - 0.3];
    const out = (Math.cos(rise) * width) / 2;
    const apple = spawn("Shape", {
      shape: "sphere",
      size: 0.25,
      color: "#d8342a",
      position: [x + out * Math.cos(turn), 2.6 + (Math.sin(rise) * width) / 2, z + out * Math.sin(turn)],
    });
    apple.add("Visibility", { far: 45, noShadow: true });
  }
}

const camera = create("Camera", "/game/camera");
let angle = 0;
onTick((dt) => {
  angle += dt / 20;
  camera.position = [70 * Math.cos(angle), 9, 70 * Math.sin(angle)];
  camera.lookAt([40 * Math.cos(angle + 0.5), 0, 40 * Math.sin(angle + 0.5)]);
});

const gfx = lookup("/sys/servers/gfx");
onFrame(() => {
  draw.text(`${gfx.instances} shapes in ${gfx.drawCalls} calls; ${gfx.instanceBytes} bytes uploaded`, 12, 10);
});
