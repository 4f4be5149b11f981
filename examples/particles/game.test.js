import { particles } from "carina";
import { at, expect, seconds, test } from "carina:test";

test("every effect runs, and no particle is dropped", async () => {
  await seconds(0.6);
  for (const name of ["fire", "smoke", "sparks", "portal", "rain"]) {
    expect(at(`/game/${name}`).live > 0).toBe(true);
  }
  expect(particles.dropped).toBe(0);
});
