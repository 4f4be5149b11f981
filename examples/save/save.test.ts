import { saves } from "carina";
import { at, expect, seconds, tap, test, ticks, until } from "carina:test";

test("a quick load goes back to the quick save", async () => {
  const depth = () => at("/game/miner").Wallet?.depth ?? 0;
  await seconds(1);
  await tap("save");
  await until(() => saves.exists("quick"));
  await seconds(2);
  expect(depth()).toBeGreaterThan(3);
  await tap("load");
  await ticks(2);
  expect(depth()).toBeGreaterThan(1);
  expect(depth()).toBeLessThan(1.2);
});

test("the game saves itself every five seconds", async () => {
  await ticks(299);
  expect(saves.exists("auto")).toBe(false);
  await ticks(2);
  expect(saves.list().map((info) => [info.slot, info.tick])).toEqual([["auto", 300]]);
});
