import { scenes } from "carina";
import { at, expect, press, seconds, tap, test, until } from "carina:test";

/** @param {string} path */
const model = (path) => /** @type {import("carina").Model} */ (at(path));

test("the knight runs, jumps and lands", async () => {
  const knight = model("/game/knight");
  press("back");
  press("run");
  await seconds(0.5);
  expect(knight.parameters.ahead).toBeNear(4);
  await tap("jump");
  expect(knight.state).toBe("Jump");
  await until(() => knight.state === "Move", 1);
  expect(model("/game/guard").position.z > -1).toBe(true);
});

test("three hits win, and a hand can touch the orb", async () => {
  const knight = model("/game/knight");
  knight.position = [1.2, 0, 0.25];
  press("touch");
  for (let i = 0; i < 3; i++) {
    await tap("attack");
    expect(await knight.untilFinished("upper")).toBe(true);
  }
  expect(knight.state).toBe("Cheer");
  await until(() => knight.state === "Move", 2);
  await seconds(0.5);
  expect(knight.nodePosition("hand.l")).toBeNear(at("/game/orb").position);
});

test("a scene keeps a graph and its blend space", async () => {
  await seconds(0.1);
  scenes.save(at("/game/knight"), "temp:knight.scene.json");
  scenes.instantiate("temp:knight.scene.json", "/game/twin");
  expect(model("/game/twin").state).toBe("Move");
});
