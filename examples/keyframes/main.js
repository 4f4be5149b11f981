// A cut-scene, a gate and a lift, all moved by keys: carina run examples/keyframes
// Edit the files in anims while it runs.
import { component, create, draw, input, onFrame, onTick, spawn } from "carina";

const camera = create("Camera", "/game/camera");
create("Light", "/game/sun", { position: [-4, 6, 5], intensity: 0.7 }).lookAt([0, 0, 0]);
spawn("Shape", { shape: "plane", size: [400, 0, 400], color: "#6c8a58" });
for (const x of [-3.5, 3.5]) spawn("Shape", { size: [4, 3.6, 1], position: [x, 1.8, 0], color: "#b5aa98" });
spawn("Shape", { size: [11, 2, 1.2], position: [0, 4, 0], color: "#a09583" });

// A timeline in a file, for several objects at paths from its own.
const gate = create("Timeline", "/game/gate", { source: "anims:gate.keys.toml", paused: true });
for (let i = 0; i < 7; i++) {
  create("Shape", `/game/gate/bars/${i}`, { size: [0.12, 3, 0.12], position: [0.42 * (i - 3), 1.5, 0], color: "#30343c" });
}
create("Shape", "/game/gate/lamp", { shape: "sphere", size: 0.4, unlit: true, position: [0, 3.8, 0.7] });
create("Light", "/game/gate/lamp/light", { kind: "point", intensity: 2, range: 8, position: [0, 0, 0.5] });
gate.on("event", (name) => console.log("the gate passes", name));

// Keys as a value, on the object itself.
const lift = create("Shape", "/game/lift", { size: [1.6, 0.2, 1.6], position: [4, 0, 1.4], color: "#d8892f" });
const floors = [0.1, 0.1, 4.9, 4.9].map((y, i) => [1.5 * i, y]);
lift.animate({ tracks: [{ member: "position.y", interpolation: "cubic", keys: floors }] }, { mode: "pingPong" });

// A game's own components take keys too.
component("Caption", { text: "" });
const intro = create("Node", "/game/intro").add("Caption");
intro.animate("anims:intro.keys.toml").then(() => console.log("the cut-scene is over"));

let open = false;
onTick(() => {
  camera.lookAt([0, 2, 0]);
  if (input.pressed("gate")) {
    open = !open;
    gate.play({ speed: open ? 1 : -2 });
  }
});
onFrame(() => draw.text(intro.Caption.text, draw.size.x / 2, draw.size.y - 48, 22, "#ffffff", { align: "center", outline: 2 }));
