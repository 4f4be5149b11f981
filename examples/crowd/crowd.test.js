import { query } from "carina";
import { expect, tap, test } from "carina:test";

test("those who stand cheer, and the others go on", async () => {
  const playing = (/** @type {string} */ clip) => query("Animator").filter((knight) => knight.Animator.clip === clip).length;
  const standing = playing("Idle");
  expect(standing + playing("Walk") + playing("Run")).toBe(3000);
  await tap("cheer");
  expect(playing("Cheer")).toBe(standing);
  expect(standing).toBeGreaterThan(500);
});
