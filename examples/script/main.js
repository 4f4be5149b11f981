// Catch the falling gems: carina run examples/script
import { component, create, draw, input, onFrame, query, spawn, system } from "carina";

input.bind("left", ["a", "left"]);
input.bind("right", ["d", "right"]);

create("Camera", "/game/camera", { position: [0, 4, 11] }).lookAt([0, 3, 0]);
create("Light", "/game/sun", { position: [3, 8, 6] }).lookAt([0, 0, 0]);
create("Shape", "/game/floor", { size: [14, 0.2, 4], color: "#3d5a6c", position: [0, -0.1, 0] });

const basket = create("Shape", "/game/basket", { shape: "cylinder", size: [2, 0.6, 2], color: "#f2a541", position: [0, 0.3, 0] });
basket.add("Script", { source: "scripts:basket.ts", props: { topSpeed: 12 } });
const sparks = create("Emitter", "/game/basket/sparks", { rate: 0, velocity: [0, 4, 0], spread: 0.8, color: "#ffe08a" });

// Components are in snapshots and the hash; a script's variables are not.
component("Score", { caught: 0, missed: 0 });
const score = create("Object", "/game/score").add("Score").Score;

component("Falling", { speed: 1 });
system("fall", ["Transform", "Falling"], (t, falling, dt, gem) => {
  t.position.y -= falling.speed * dt;
  t.rotate([0, 1, 0], 3 * dt);
  if (t.position.y > 0.6) return;
  if (Math.abs(t.position.x - basket.position.x) < 1.2) {
    score.caught++;
    sparks.burst(60);
    basket.Script.call("swallow");
  } else {
    score.missed++;
  }
  gem.destroy();
});

function drop() {
  const color = [0.3 + 0.7 * Math.random(), 0.3 + 0.7 * Math.random(), 1];
  spawn("Shape", { shape: "octahedron", size: 0.7, gloss: 0.8, color, position: [12 * Math.random() - 6, 9, 0] })
    .add("Falling", { speed: 1.5 + Math.random() });
}
drop();
setInterval(drop, 700); // a timer that top-level code sets is in snapshots, so a loaded game keeps its rhythm

onFrame(() => {
  draw.text(`Caught ${score.caught}    Missed ${score.missed}    Falling ${query("Falling").length}`, 16, 12, 22);
  draw.text("A and D, or the arrows, move the basket", 16, 42, 16, [0.8, 0.85, 0.95]);
});
