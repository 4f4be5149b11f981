// Run the game with `carina run .`, then change any number here and save.
import { component, create, draw, input, lookup, onFrame, onTick, query, spawn, spawnMany, system } from "carina";

const GEMS = 10;
const HAZARDS = 4;
const EDGE = 7.5; // from the middle of the floor to a wall, in metres

// Components are the game's data. Saves, replays and reloads all keep them.
component("Score", { gems: 0, seconds: 0 });
component("Gem");
component("Hazard", { velocity: [0, 0, 0] });

const gfx = lookup("/sys/servers/gfx");
gfx.clearColor = "#141a2e";
gfx.ambientSky = "#8794bf";
create("Camera", "/game/camera", { position: [0, 15, 14], fov: 0.85 }).lookAt([0, 0, 1]);
create("Light", "/game/sun", { position: [5, 10, 6], color: "#fff1dc", intensity: 0.8 }).lookAt([0, 0, 0]);

const width = 2 * EDGE + 1;
create("Shape", "/game/floor", { size: [width, 0.6, width], position: [0, -0.3, 0], color: "#33466e" });
spawnMany("Shape", 64, { size: [1.9, 0.04, 1.9] }, (i) => {
  const [column, row] = [i % 8, Math.floor(i / 8)];
  return { position: [2 * column - 7, 0, 2 * row - 7], color: (column + row) % 2 ? "#46609a" : "#4f6ba8" } as const;
});
for (const side of [-width / 2, width / 2]) {
  spawn("Shape", { size: [0.4, 1, width + 0.4], position: [side, -0.1, 0], color: "#9db4e8" });
  spawn("Shape", { size: [width, 1, 0.4], position: [0, -0.1, side], color: "#9db4e8" });
}

// A behaviour is a class attached to one object.
const player = create("Shape", "/game/player", { shape: "sphere", color: "#ffb347", gloss: 0.8, position: [0, 0.5, 0] });
player.add("Script", { source: "scripts:player.ts", props: { edge: EDGE } });
create("Light", "/game/player/glow", { kind: "point", color: "#ffb347", intensity: 2, range: 5, position: [0, 1, 0] });
const sparks = create("Emitter", "/game/player/sparks", { rate: 0, velocity: [0, 5, 0], spread: 1, size: 0.25, color: "#7dffd8" });
const score = create("Object", "/game/score").add("Score").Score;

const gems = spawnMany("Shape", GEMS, { shape: "octahedron", size: [0.7, 1, 0.7], color: "#4dffc3", gloss: 0.9, Gem: {} }, (i) => {
  const angle = (2 * Math.PI * i) / GEMS;
  const distance = i % 2 ? 6.5 : 4;
  return { position: [distance * Math.cos(angle), 0.7, distance * Math.sin(angle)] };
});

spawnMany("Shape", HAZARDS, { shape: "cylinder", size: [1.1, 0.6, 1.1], color: "#ff4d6d", gloss: 0.5 }, (i) => ({
  position: [i % 2 ? 6 : -6, 0.3, (i % 4) * 3.4 - 5.1],
  Hazard: { velocity: [i % 2 ? -3 : 3, 0, i % 4 < 2 ? -1.2 : 1.2] },
}));

// A system runs for every entity with its components. This one is plain
// arithmetic, so the engine compiles it: `carina bench .` shows that.
system("bounce", ["Transform", "Hazard"], (t, hazard, dt) => {
  t.position.x += hazard.velocity.x * dt;
  t.position.z += hazard.velocity.z * dt;
  if (Math.abs(t.position.x) > EDGE - 0.3) hazard.velocity.x = -Math.sign(t.position.x) * Math.abs(hazard.velocity.x);
  if (Math.abs(t.position.z) > EDGE - 0.3) hazard.velocity.z = -Math.sign(t.position.z) * Math.abs(hazard.velocity.z);
});

system("spin", ["Transform", "Gem"], (t, _gem, dt) => t.rotate([0, 1, 0], 2 * dt));

onTick((dt) => {
  for (const gem of query("Gem")) {
    if (gem.position.distance(player.position) > 1) continue;
    gem.remove("Gem").tween({ scale: [0, 0, 0] }, 0.3, { ease: "inBack" });
    sparks.burst(50);
    score.gems++;
  }
  if (score.gems < GEMS) score.seconds += dt;

  if (input.pressed("restart")) {
    for (const gem of gems) gem.add("Gem").tween({ scale: [1, 1, 1] }, 0.5, { ease: "outBack" });
    player.teleport([0, 0.5, 0]);
    score.gems = score.seconds = 0;
  }
});

onFrame(() => {
  draw.rect(16, 16, 290, 80, [0, 0, 0, 0.45]);
  draw.text(`Gems ${score.gems} / ${GEMS}    ${score.seconds.toFixed(1)} s`, 30, 24, 28);
  draw.text("WASD or arrows to roll, R to restart", 30, 64, 16, "#b8c6ee");
  if (score.gems >= GEMS) {
    const text = `All gems in ${score.seconds.toFixed(1)} seconds!`;
    draw.text(text, (draw.size.x - draw.measure(text, 56).x) / 2, draw.size.y / 3, 56, "#ffe08a");
  }
});
