import { audio, component, create, lookup, onTick, query, spawn, time } from "carina";

component("Round", { score: 0, lives: 3, seconds: 0, safeUntil: 0 });
export const round = create("Node", "/game/round").add("Round").Round;

/** @param {import("carina").Node} node @param {number} scale */
function explode(node, scale) {
  const look = { texture: "textures:blast.png", frameSize: 48, count: 10, fps: 22, nearest: true, order: 4 };
  spawn("Flipbook", { ...look, mode: "vanish", position: node.position, scale });
  audio.play("sounds:blast.wav", { pitch: 1 / scale, pitchVariation: 0.15 });
}

onTick(() => {
  for (const shot of query("Shot", "Transform")) {
    const foe = query("Foe", "Hazard", "Sprite").find((it) => it.position.distance(shot.position) < it.Hazard.radius + 3);
    if (!foe) continue;
    foe.Foe.health -= shot.Shot.damage;
    shot.destroy();
    if (foe.Foe.health > 0) {
      foe.Sprite.color = "#ff5040";
      foe.tween({ Sprite: { color: "#ffffff" } }, 0.2);
      audio.play("sounds:hit.wav");
    } else {
      round.score += foe.Foe.points;
      explode(foe, 1);
      foe.destroy();
    }
  }
});

onTick(() => {
  const ship = lookup("/game/ship");
  if (!ship) return;
  const safe = time.now < round.safeUntil;
  ship.Sprite.hidden = safe && time.tick % 12 < 4;
  const hazard = query("Hazard", "Transform").find((it) => it.position.distance(ship.position) < it.Hazard.radius + 4);
  if (safe || !hazard) return;
  hazard.destroy();
  explode(ship, 2);
  round.safeUntil = time.now + 2;
  round.lives -= 1;
  if (round.lives > 0) return;
  ship.destroy();
  audio.play("sounds:over.wav");
});
