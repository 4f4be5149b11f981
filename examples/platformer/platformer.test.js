import { create, onTick } from "carina";
import { at, expect, press, release, seconds, tap, test, ticks, until } from "carina:test";

const knight = () => /** @type {import("carina").Model & { Character: import("carina").Character }} */ (at("/game/knight"));

/** Runs up the course as far as z. @param {number} z */
async function runTo(z) {
  press("move.up");
  await until(() => knight().position.z < z, 6);
  release();
}

test("the knight takes the stairs and the ferry, and gathers coins", async () => {
  await runTo(-12);
  expect(knight().position.y).toBeNear(1.6);
  expect(at("/game/coins").children.length).toBe(5);
  await until(() => at("/game/ferry").position.z > -14.6, 9);
  await runTo(-14.2);
  await until(() => at("/game/ferry").position.z < -21.5, 9);
  expect(knight().Character.ground).toBe(at("/game/ferry"));
  expect(at("/game/coins").children.length).toBe(4);
});

test("he rides the lift to the last coin, jumps, and comes back from the sea", async () => {
  knight().teleport([0, 1.6, -31.7]);
  await until(() => knight().position.y > 5.59, 5);
  await runTo(-37);
  expect(at("/game/coins").children.length).toBe(7);
  await tap("jump");
  await seconds(0.35);
  expect(knight().position.y).toBeNear(6.9, 0.01);
  expect(knight().state).toBe("Jump");
  knight().teleport([20, 0, 0]);
  await until(() => knight().position.x === 0, 2);
});

test("the camera keeps this side of a wall", async () => {
  const camera = at("/game/camera");
  await seconds(0.1);
  expect(camera.position.z > 9).toBe(true);
  create("Collider", "/game/wall", { size: [9, 9, 1], position: [0, 0, 6.5] });
  await ticks(1);
  expect(camera.position.z).toBeNear(5.8, 0.01);
});

test("root motion carries a character as far as it would a model", async () => {
  const options = { source: "meshes:knight.glb" };
  const free = create("Model", "/game/free", { ...options, position: [-2, 0, 0], rootMotion: "apply" });
  const guard = create("Model", "/game/guard", { ...options, position: [-3, 0, 0], rootMotion: "report" }).add("Character");
  free.play("March");
  guard.play("March");
  onTick(() => guard.Character.move(guard.travel.move));
  await seconds(2);
  expect(free.position.z > 1).toBe(true);
  expect(guard.position.z).toBeNear(free.position.z, 0.05);
});
