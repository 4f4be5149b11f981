// Moves and hides the parts of a model, and attaches a knob to one. Run it with: carina run examples/parts
import { create, onTick, time } from "carina";

create("Camera", "/game/camera", { position: [5, 3.2, 6] }).lookAt([0.5, 1.4, -1]);
create("Shape", "/game/ground", { size: [14, 0.2, 14], position: [0, -0.1, 0], color: [0.35, 0.5, 0.28] });

const hut = create("Model", "/game/hut", { source: "hut.obj", doubleSided: true });
const door = hut.node("door");
const roof = hut.node("roof");
create("Shape", "/game/hut/door/knob", { shape: "sphere", scale: 0.12, position: [0.85, 1, 0.05], color: [1, 0.8, 0.2] });

onTick(() => {
  const seconds = time.tick / 60;
  door.euler = [0, 0.8 * (Math.cos(seconds * 1.5) - 1), 0];
  roof.ModelNode.hidden = seconds % 8 > 6;
});
