// Flock: lead 100,000 birds through the dusk. Compiled systems move them all.
import { create, draw, input, lookup, onFrame, onTick, quit, setting } from "carina";
import { addBirds } from "./birds";

const count = setting("birds", 100_000);
addBirds(count);

const gfx = lookup("/sys/servers/gfx");
gfx.clearColor = [0.03, 0.04, 0.1];
gfx.ambientSky = [0.8, 0.8, 0.9];
gfx.ambientGround = [0.45, 0.4, 0.55];
create("Light", "/game/moon", { position: [2, 5, 4], color: [0.7, 0.65, 0.6], shadows: "off" }).lookAt([0, 0, 0]);

onTick(() => {
  if (input.pressed("quit")) quit();
});

onFrame(() => {
  draw.text(`${count} birds`, 16, 12, 22);
  draw.text("WASD: steer the lantern    Space: scatter    Esc: quit", 16, draw.size.y - 30, 16, [0.7, 0.75, 0.9]);
});
