import { lookup, prefs, spawn } from "carina";
import { at, expect, press, seconds, tap, test, ticks, until } from "carina:test";
import { round } from "./combat.js";

/** Puts a foe so far above the ship. @param {number} distance */
function ambush(distance) {
  const position = at("/game/ship").position.sub([0, distance, 0]);
  return spawn("Sprite", { position, Hazard: { radius: 10 }, Foe: { health: 2, points: 70 } });
}

test("the ship flies, and stays on the screen", async () => {
  await tap("start");
  press("move.left");
  await seconds(2);
  expect(at("/game/ship").position.x).toBe(12);
});

test("shots destroy a foe, and its points are the best score", async () => {
  await tap("start");
  const foe = ambush(60);
  press("fire");
  await until(() => !foe.alive, 1);
  await ticks();
  expect(round.score).toBe(70);
  expect(prefs.get("best", 0)).toBe(70);
});

test("three crashes end the round, and Enter starts another", async () => {
  await tap("start");
  for (let i = 0; i < 3; i++) ambush(0);
  await seconds(1);
  expect(round.lives, "lives, while the ship is safe").toBe(2);
  await until(() => lookup("/game/ship") === null, 4);
  const leftOver = spawn("Sprite", { Hazard: {} });
  await tap("start");
  expect(round.lives).toBe(3);
  expect(leftOver.alive).toBe(false);
});
