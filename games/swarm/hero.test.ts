import type { Model } from "carina";
import { at, expect, press, quitting, release, seconds, tap, test, ticks, until } from "carina:test";

test("the hero runs 7 m in a second, and then rests", async () => {
  const hero = at<Model>("/game/hero");
  press("forward");
  await seconds(1);
  expect(hero.position).toBeNear([0, 0, 17]);
  expect(hero.clip).toBe("Run");
  release();
  await ticks();
  expect(hero.clip).toBe("Idle");
});

test("the hero cannot leave the arena", async () => {
  at("/game/hero").position = [69, 0, 0];
  press("right");
  await seconds(0.5);
  expect(at("/game/hero").position).toBeNear([70, 0, 0]);
});

test("reaching the marked fountain marks another", async () => {
  const { x, z } = at("/game/fountains/0").position;
  await ticks();
  expect(at("/game/marker").position.x).toBeNear(x);
  at("/game/hero").position = [x, 0, z];
  const marker = at("/game/marker").position;
  await until(() => Math.hypot(marker.x - x, marker.z - z) > 1, 0.1);
});

test("escape quits", async () => {
  await tap("quit");
  expect(quitting()).toBe(true);
});
