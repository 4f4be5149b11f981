// A yard at night, with 300 fireflies, a lantern and a searchlight: carina run examples/lights
import { create, draw, input, lookup, onFrame, onTick, spawn, time } from "carina";

const gfx = lookup("/sys/servers/gfx");
const shadow = lookup("/sys/servers/shadow");
gfx.clearColor = "#070a14";
gfx.ambientSky = "#1c2236";
gfx.ambientGround = "#0c0c10";

create("Camera", "/game/camera", { position: [0, 7, 13] }).lookAt([0, 0, 1]);
create("Light", "/game/moon", { position: [-6, 7, -3], color: "#9db4ff", intensity: 0.1 }).lookAt([0, 0, 0]);
create("Shape", "/game/ground", { shape: "plane", size: [200, 0, 200], color: "#c8c4bc" });
create("Shape", "/game/ball", { shape: "sphere", size: 1.6, gloss: 0.7, position: [0, 0.8, 0] });
for (let i = 0; i < 10; i++) {
  const angle = (i * Math.PI) / 5;
  spawn("Shape", { shape: "cylinder", size: [0.6, 3, 0.6], position: [4.5 * Math.cos(angle), 1.5, 4.5 * Math.sin(angle)] });
}

const lantern = create("Light", "/game/lantern", { kind: "point", color: "#ffb066", intensity: 9, range: 14, shadows: "on" });
create("Shape", "/game/lantern/flame", { shape: "sphere", size: 0.2, color: "#ffe0b0", unlit: true });
const searchlight = create("Light", "/game/searchlight", {
  kind: "spot",
  position: [9, 8, 6],
  color: "#bfe3ff",
  intensity: 160,
  range: 30,
  angle: 0.25,
  innerAngle: 0.18,
  shadows: "on",
});

const swarm = create("Node", "/game/fireflies");
for (let i = 0; i < 300; i++) {
  const angle = 2.4 * i;
  const radius = Math.sqrt(70 + 3 * i);
  create("Light", `/game/fireflies/fly${i}`, {
    kind: "point",
    position: [radius * Math.cos(angle), 0.4, radius * Math.sin(angle)],
    color: [0.6 + 0.4 * Math.cos(i), 0.6 + 0.4 * Math.cos(i + 2), 0.6 + 0.4 * Math.cos(i + 4)],
    intensity: 0.12,
    range: 1.6,
  });
}

input.bind("shadows", ["space"]);
onTick(() => {
  lantern.position = [2.4 * Math.cos(time.now + 2), 1.6, 2.4 * Math.sin(time.now + 2)];
  searchlight.lookAt([2 + 3 * Math.sin(0.6 * time.now), 0, 2]);
  swarm.rotate([0, 1, 0], 0.1 * time.dt);
  if (input.pressed("shadows")) shadow.enabled = !shadow.enabled;
});

onFrame(() => {
  draw.text(`${shadow.maps} shadow maps. Space turns them on and off.`, 16, 12);
});
