import { input, prefs, viewDirection } from "carina";
import { at, expect, moveMouse, seconds, setControl, tapControl, test, ticks, typeText, unplug } from "carina:test";

test("a second player joins, and walks at the stick's pace until unplugged", async () => {
  await tapControl("pad1:start");
  expect(input.players).toEqual([0, 1]);
  setControl("pad1:+leftx", 0.6);
  await seconds(1);
  unplug(1);
  await ticks(5);
  expect(at("/game/hero1").position.x).toBeNear(1.5 + 2.5, 0.01);
  expect(at("/game/hero0").position.x).toBe(0);
});

test("typing, looking and rebinding", async () => {
  await tapControl("enter");
  expect(input.context()).toBe("typing");
  typeText("ine\n");
  await ticks(2);
  await tapControl("c");
  moveMouse([100, 0]);
  await ticks();
  const { x, z } = viewDirection();
  expect(Math.atan2(x, -z)).toBeNear(0.3);

  for (const key of ["escape", "up", "enter", "j", "escape", "space"]) await tapControl(key);
  expect(at("/game/hero0").position.y).toBeNear(0.8);
  await tapControl("j");
  await seconds(0.25);
  expect(at("/game/hero0").position.y).toBeGreaterThan(1.5);
  expect(prefs.get("input.controls.0")).toEqual({ jump: ["j", "pad:a", "joy:btn0"] });
});
