import { at, expect, tap, test, ticks } from "carina:test";

test("the gate opens, and closes twice as fast", async () => {
  await tap("gate");
  await ticks(120);
  expect(at("/game/gate/bars").position.y).toBeGreaterThan(2.29);
  await tap("gate");
  await ticks(60);
  expect(at("/game/gate/bars").position.y).toBe(0);
  expect(at("/game/intro").Caption.text).toBe("Somebody should open it.");
});
