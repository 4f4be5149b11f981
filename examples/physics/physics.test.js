import { scenes, screen } from "carina";
import { at, expect, pointAt, press, release, seconds, tap, test, ticks } from "carina:test";

/** @param {string} name */
const part = (name) => at(`/game/yard/${name}`);

/** @param {import("carina").Vec3Like} position */
const aim = (position) => pointAt(screen.fromWorld(position) ?? [0, 0]);

test("the ball wrecks the wall, the bridge holds, and a reset puts all back", async () => {
  scenes.save(part("bridge"), "temp:bridge.scene.json");
  scenes.instantiate("temp:bridge.scene.json", "/game/copy", { position: [0, 0, -20] });
  await seconds(0.5);
  expect(part("mixer/paddle/joint").Joint.angle).toBeNear(0.75, 0.02);
  await seconds(2.5);
  expect(part("wall/5_0").position.y).toBeLessThan(2.5);
  expect(part("bridge/crate1").position.y).toBeNear(2.3, 0.15);
  expect(at("/game/copy/crate1").position.y).toBeNear(2.3, 0.15);
  await tap("reset");
  expect(part("wall/5_0").position.y).toBeNear(3.85, 0.01);
});

test("a block that is dragged to the pad lights it, and a shot opens the door", async () => {
  await ticks(2);
  aim(part("door/leaf").position);
  await tap("shoot");
  await seconds(0.8);
  expect(part("door/leaf/joint").Joint.angle).toBeGreaterThan(0.5);

  aim(part("trampoline/ball").position);
  press("grab");
  await ticks(2);
  expect(part("pad").Shape.unlit).toBe(false);
  aim([0, 0.5, 4]);
  await seconds(1);
  release("grab");
  await ticks(5);
  expect(part("pad").Shape.unlit).toBe(true);
});
