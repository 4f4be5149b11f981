import { query, scriptSystems } from "carina";
import { at, expect, press, seconds, test, ticks } from "carina:test";

test("every system is compiled", async () => {
  await ticks(2);
  expect(scriptSystems().map((s) => s.reason)).toEqual(["", "", "", ""]);
});

test("the player steers the lantern, and the birds follow", async () => {
  press("up");
  await seconds(4);
  const lantern = at("/game/lantern").position;
  expect(lantern.y).toBeGreaterThan(25);
  expect(query("Bird")[0].position.distance(lantern)).toBeLessThan(35);
});
