// Run these with `carina test .`. Each test gets a new game, without a window.
import { query } from "carina";
import { at, expect, press, tap, test, ticks, until } from "carina:test";

test("rolling right collects a gem", async () => {
  press("right");
  await until(() => query("Gem").length === 9);
  expect(at("/game/score")).toHave({ gems: 1 });
});

test("a hazard sends the player home", async () => {
  const player = at("/game/player");
  player.position = query("Hazard")[0].position;
  await ticks(2);
  expect(player.position).toBeNear([0, 0.5, 0]);
});

test("every gem counts, and restarting brings them back", async () => {
  for (const hazard of query("Hazard")) hazard.destroy();
  for (const gem of query("Gem")) {
    at("/game/player").position = gem.position;
    await ticks(2);
  }
  expect(at("/game/score")).toHave({ gems: 10 });
  await tap("restart");
  expect(query("Gem")).toHaveLength(10);
});
