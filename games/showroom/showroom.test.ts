import { query, screen } from "carina";
import { at, expect, tap, test, ticks } from "carina:test";

test("the lamps burn only at night", async () => {
  await ticks(1);
  expect(query("Light").length).toBe(0);
  await tap("night");
  expect(query("Light").length).toBe(242);
  await tap("night");
  expect(query("Light").length).toBe(0);
});

test("each exhibit in the front can be pointed at", async () => {
  await ticks(2);
  for (const name of ["chrome", "clay", "glass", "emissive"]) {
    const exhibit = at(`/game/exhibits/${name}`);
    expect(screen.pick(screen.fromWorld(exhibit.position) ?? [0, 0])?.node, name).toBe(exhibit);
  }
});
