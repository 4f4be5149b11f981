// @ts-nocheck
// The saves in the folder above were made from this game. Add to it, but do not change what it has.
import { component, create, destroy, onTick, spawn, time, variables } from "carina";

component("Health", { hp: 100, title: "nobody", home: [0, 0, 0], foe: null });
create("Camera", "/game/camera", { position: [0, 2, 6] });
create("Light", "/game/sun", { kind: "point" });
const orc = create("Shape", "/game/orc", { shape: "sphere", position: [1, 2, 3] });
const hero = create("Node", "/game/hero").add("Health", { title: "Ada", foe: orc });
create("Node", "/game/hero/sword", { position: [0, 1, 0] });
create("Emitter", "/game/torch");
create("Sound", "/game/hum");

onTick(() => {
  hero.Health.hp -= 1;
  orc.position.x += Math.random();
  if (time.tick === 3) create("Node", "/game/ghost").add("Script", { source: "ghost.js" });
  if (time.tick % 4 === 0) destroy(spawn("Node"));
  variables.set("last", time.tick);
});
