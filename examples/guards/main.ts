// Steal the gem from under the guards' noses: carina run examples/guards
import { ai, create, draw, input, onFrame, onTick, physics, screen, time, vec3 } from "carina";
import { beats, door, gem, start } from "./level.ts";

const [THIEVES, GUARDS] = [1, 2];
const knight = { source: "meshes:knight.glb", graph: "anims:walker.toml" };

create("Camera", "/game/camera", { position: [0, 27, 20], fov: 0.68 }).lookAt([0, 0, 0.6]);

const thief = create("Model", "/game/thief", { ...knight, tint: "#7fb4ff", position: start })
  .add("Character", { acceleration: 30 })
  .add("Presence", { factions: THIEVES });

// A leaf for guard.toml: tell the guards in earshot where the thief is.
ai.defineLeaf("shout(about: entity)", (guard, about) => {
  for (const comrade of ai.nearby(guard, 8, { factions: GUARDS })) comrade.Senses?.remember(about);
});

const guards = beats.map((stops, i) => {
  const beat = create("Node", `/game/beats/${i}`);
  for (const [k, position] of stops.entries()) create("Node", `${beat.path}/${k}`, { position });
  return create("Model", `/game/guards/${i}`, { ...knight, tint: "#ff7a66", position: stops[0] })
    .add("Character")
    .add("Agent", { turnSpeed: 6 })
    .add("Presence", { factions: GUARDS })
    .add("Senses", { notices: THIEVES, sightRange: 9, sightAngle: 1.7, noticeTime: 0.4, memoryTime: 9 })
    .add("Brain", { tree: "scripts:guard.toml", blackboard: { beat } });
});

function throwStone() {
  const velocity = thief.forward.scale(9).add([0, 5, 0]);
  const stone = physics.fire(thief.position.add([0, 1.4, 0]), velocity, { owner: thief });
  stone.add("Shape", { shape: "sphere", size: 0.25, color: "#444444" }).on("hit", (_other, _impulse, point) => ai.noise(point, 12));
}

function workDoor() {
  door.NavDoor.open = !door.NavDoor.open;
  door.tween({ position: [door.position.x, door.NavDoor.open ? -1.01 : 1, door.position.z] }, 0.4);
  ai.noise(thief.position, 5);
}

const hasGem = () => gem.parent === thief;
const atDoor = () => thief.position.distance(door.position) < 2.5;
const gemHome = gem.position.clone();
let news = "Take the gem to the blue circle";

function startOver(why: string) {
  news = why;
  gem.parent = thief.parent;
  gem.position = gemHome;
  thief.teleport(start);
  for (const guard of guards) guard.Senses.forget();
}

onTick((dt) => {
  const stick = input.vector("move");
  const way = vec3(stick.x, 0, -stick.y);
  thief.Character.walk = way.scale(input.held("run") ? 5 : 2.4);
  if (stick.x || stick.y) {
    thief.rotate([0, 1, 0], Math.atan2(thief.forward.cross(way).y, thief.forward.dot(way)) * 14 * dt);
    if (input.held("run") && time.tick % 20 === 0) thief.Presence.makeNoise(7);
  }
  if (input.pressed("throw")) throwStone();
  if (input.pressed("door") && atDoor()) workDoor();

  gem.rotate([0, 1, 0], 2 * dt);
  if (!hasGem() && thief.position.distance(gem.position) < 1.5) {
    gem.parent = thief;
    gem.position = [0, 2.5, 0];
  }
  if (hasGem() && thief.position.distance(start) < 1.2) startOver("You got away with it!");
  if (ai.nearest(thief, 1, { factions: GUARDS })?.Senses?.sees(thief)) startOver("Caught! Try again");

  for (const walker of [thief, ...guards]) {
    const { x, z } = walker.Character.velocity;
    walker.setParameter("speed", Math.hypot(x, z));
  }
});

ai.showSenses = true;
onFrame(() => {
  // V goes round: senses; senses, mesh and paths; nothing.
  if (input.pressed("views")) {
    [ai.showSenses, ai.showPaths] = [!ai.showPaths, ai.showSenses && !ai.showPaths];
    ai.showNavMeshes = ai.showPaths;
  }
  for (const guard of guards) {
    const head = guard.position.add([0, 2.2, 0]);
    const at = screen.fromWorld(head);
    const focus = guard.Senses.focus;
    if (at && focus) draw.text(focus.seen ? "!" : "?", at.x, at.y - 34, 32, focus.seen ? "#ff4030" : "#ffd040", { align: "center", outline: 2 });
    if (ai.showPaths) draw.label(guard.Brain.activeBranch, guard.position.add([0, 0, 1.6]));
  }
  draw.text(atDoor() ? `E ${door.NavDoor.open ? "shuts" : "opens"} the door` : news, 16, 14, 24, "#ffe27a", { outline: 2 });
  draw.text("WASD sneak   Shift run (loud)   Space throw a stone   E door   V debug views", 16, draw.size.y - 30, 16, "#ffffff", { outline: 2 });
});
