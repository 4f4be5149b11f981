import { query, spawn } from "carina";
import { at, expect, press, release, seconds, test, until } from "carina:test";

test("the basket moves, and stops at the rim", async () => {
  press("right");
  await seconds(2);
  expect(at("/game/basket").position.x).toBe(6);
  release("right");
  press("left");
  await until(() => at("/game/basket").position.x < 0, 2);
});

test("a gem over the basket is caught, and one beside it is missed", async () => {
  const caught = spawn("Shape", { position: [0, 1, 0] }).add("Falling");
  spawn("Shape", { position: [4, 1, 0] }).add("Falling");
  await seconds(0.5);
  expect(caught).not.toExist();
  expect(at("/game/score").Score).toHave({ caught: 1, missed: 1 });
});

test("a gem is dropped every 0.7 s", async () => {
  await seconds(3);
  expect(query("Falling")).toHaveLength(5);
});
