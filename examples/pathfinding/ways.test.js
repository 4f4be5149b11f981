import { query } from "carina";
import { at, expect, test, ticks } from "carina:test";

test("the walkers reach the flag", async () => {
  await ticks(600);
  const walkers = query("Agent");
  for (const walker of walkers) expect(walker.Agent.progress).toBe("arrived");
  // The first stands at the flag, and the rest gather behind it.
  expect(Math.min(...walkers.map((walker) => walker.position.distance(at("/game/goal").position)))).toBeLessThan(0.5);
});

test("a walled-in goal has only a partial path", () => {
  const grid = at("/game/grid").NavGrid;
  grid.fillCells([20, 5], [22, 5], 0);
  expect(grid.findPath([2, 13], [21, 6])).toBe(null);
  expect(grid.findPath([2, 13], [21, 6], { partial: true })?.partial).toBe(true);
  grid.resetCells([20, 5], [22, 5]);
  expect(grid.findPath([2, 13], [21, 6])?.partial).toBe(false);
});
