import { onFrame, prefs, quat, vec3 } from "carina";
import { at, expect, plug, press, release, seconds, setControl, tap, test, ticks } from "carina:test";
import { autopilot } from "./autopilot";
import { car } from "./car";
import { terrain } from "./road";
import { race, result } from "./state";

test("a lap takes the ramps, fells crates and sets a best time", { timeout: 90 }, async () => {
  let longest = 0;
  while (!race.finished) {
    const { throttle, steer } = autopilot();
    release();
    press(throttle > 0 ? "accelerate" : "brake", Math.abs(throttle));
    press(steer > 0 ? "right" : "left", Math.abs(steer));
    await ticks(3);
    longest = Math.max(longest, race.flight);
    expect(race.stuck < 1, `going on at place ${race.place}`).toBe(true);
  }
  expect(longest > 0.8, `a jump of ${longest} s`).toBe(true);
  expect(race.crates > 20, `${race.crates} crates`).toBe(true);
  expect(prefs.get("best", 0)).toBeNear(result());

  await tap("restart");
  expect([race.gate, race.crates, race.clock < 0]).toEqual([0, 0, true]);
});

test("a gamepad drives the car after the countdown, and it is righted when it overturns", async () => {
  await seconds(0.5);
  const start = car.position.clone();
  plug();
  setControl("pad:righttrigger");
  await seconds(2.4);
  expect(car.position.distance(start) < 0.1, "waiting").toBe(true);
  await seconds(1);
  expect(car.speed > 5, "driving off").toBe(true);
  setControl("pad:righttrigger", 0);
  car.velocity = [0, 0, 0];
  car.position.y += 1;
  car.rotation = quat.axisAngle([0, 0, 1], Math.PI);
  await seconds(4);
  expect(car.rotation.rotate([0, 1, 0]).y > 0.9 && car.grounded, "upright").toBe(true);
});

test("the camera keeps out of a hillside", async () => {
  const [x, z] = [-175, 0];
  car.euler = [0.6, Math.PI / 2, 0];
  car.teleport([x, terrain.heightAt(x, z) + 1, z]);
  const eye = vec3();
  onFrame(() => eye.set(at("/game/camera").position));
  await ticks(20);
  expect(terrain.heightAt(x - 6.4, z) > car.position.y + 3, "a hill behind").toBe(true);
  expect(eye.y > terrain.heightAt(eye.x, eye.z), "above the ground").toBe(true);
});
