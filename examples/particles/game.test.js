import { particles, query } from "carina";
import { expect, seconds, test } from "carina:test";

test("every effect runs, and no particle is dropped", async () => {
  await seconds(0.6);
  expect(query("Effect").filter((node) => node.Effect.live > 0).length).toBe(5);
  expect(particles.dropped).toBe(0);
});
