import { scenes } from "carina";
import { at, expect, tap, test, ticks, until } from "carina:test";

test("overrides reach into nested prefabs", async () => {
  await until(() => scenes.current !== null);
  await ticks(2);
  expect(at("/game/scene/broken/right").find("bulb")).toBe(null);
  expect(at("/game/scene/painted/sign").euler.y).toBeGreaterThan(4 * at("/game/scene/plain/sign").euler.y);
});

test("space switches to the variant", async () => {
  await until(() => scenes.current !== null);
  await tap("switch");
  await until(() => scenes.current?.Scene?.source === "scenes/night.scene.json");
  expect(at("/game/scene").find("broken")).toBe(null);
});
