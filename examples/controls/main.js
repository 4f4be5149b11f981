// Walk and jump with keys or a pad, fly, type a name, and choose your own keys.
// Start on a gamepad adds a player.
import { color, create, draw, input, lookup, onFrame, onTick, vec3, viewDirection } from "carina";
import { showMenu } from "./menu.js";

create("Light", "/game/sun", { kind: "directional", position: [4, 8, 5] }).lookAt([0, 0, 0]);
create("Shape", "/game/ground", { shape: "plane", size: 60, color: "#8a9a78" });
for (let i = 0; i < 12; i++) {
  const angle = (i * Math.PI) / 6;
  create("Shape", `/game/pillar${i}`, { size: [1, 3, 1], position: [9 * Math.sin(angle), 1.5, 9 * Math.cos(angle)], color: color.hsv(i / 12, 0.5, 0.9) });
}

/** @param {number} player */
function addHero(player) {
  const tint = color.hsv(0.08 + player / 8, 0.8, 1);
  const node = create("Shape", `/game/hero${player}`, { shape: "capsule", size: [0.8, 1.6, 0.8], position: [1.5 * player, 0.8, 0], color: tint });
  return { node, player, rise: 0 };
}
const first = addHero(0);
const heroes = [first];
const follow = create("FollowCamera", "/game/follow", { target: first.node, orbit: true, priority: 1 });
const fly = create("FlyCamera", "/game/fly");
let name = "Hero";
let flying = false;

input.assign(0, "keyboard");
input.joinWith(["pad:start", "joy:btn0"]);
lookup("/sys/servers/input").on("joined", (player) => heroes.push(addHero(player)));

onTick((dt) => {
  const { x, z } = viewDirection();
  const ahead = vec3(x, 0, z).normalize();
  for (const hero of heroes) {
    const move = input.vector("move", hero.player);
    const place = hero.node.position;
    if (place.y < 0.81) hero.rise = input.pressed("jump", hero.player) ? 6 : 0;
    hero.rise -= 16 * dt;
    const step = ahead.scale(move.y).add(ahead.cross([0, 1, 0]).scale(move.x)).scale(5 * dt);
    hero.node.position = [place.x + step.x, Math.max(place.y + hero.rise * dt, 0.8), place.z + step.z];
  }

  if (input.context() === "typing") name = input.edit(name).slice(0, 24);
  if (input.pressed("done")) input.popContext("typing");
  if (input.pressed("rename")) input.pushContext("typing");
});

onFrame(() => {
  if (input.pressed("capture")) input.pointerMode = input.pointerMode === "captured" ? "free" : "captured";
  if (input.pressed("takeOff") || input.pressed("land")) {
    flying = !flying;
    fly.position = follow.position;
    fly.rotation = follow.rotation;
    fly.priority = flying ? 2 : 0;
    if (flying) input.pushContext("flying");
    else input.popContext("flying");
  }
  showMenu();
  if (input.context() === "menu") return;
  draw.label(input.context() === "typing" ? `${name}_` : name, first.node.position.add([0, 1.1, 0]));
  const hints = [
    `${input.prompt("move")}: ${flying ? "fly" : "walk"}   ${input.prompt("jump")}: jump   ${input.prompt("takeOff")}: ${flying ? "land" : "fly"}   ${input.prompt("rename")}: rename`,
    `Right drag: look   ${input.prompt("capture")}: pointer (${input.pointerMode})   ${input.prompt("menu")}: controls`,
  ];
  draw.text(hints.join("\n"), 12, draw.size.y - 48, 16, "#ffffff", { outline: 1 });
});
