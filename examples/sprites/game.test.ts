import { query, spawn } from "carina";
import { at, expect, press, seconds, test } from "carina:test";

test("the wall stops the hero", async () => {
  press("left");
  await seconds(4);
  expect(Math.floor(at("/game/hero").position.x / 16)).toBe(1);
});

test("a coin turns into a spark, which ends", async () => {
  const coin = spawn("Sprite", { position: at("/game/hero").position }).add("Coin");
  await seconds(0.1);
  expect(coin).not.toExist();
  const withSpark = query("Flipbook").length;
  await seconds(0.4);
  expect(query("Flipbook").length < withSpark).toBe(true);
});
