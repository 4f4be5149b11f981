import { ai, load, save } from "carina";
import { at, expect, press, release, seconds, tap, test, until } from "carina:test";

const doing = (guard: number) => at(`/game/guards/${guard}`).Brain?.activeBranch.split("/")[0];

test("a guard patrols, notices, chases, loses, searches and goes back", async () => {
  const [guard, thief] = [at("/game/guards/0"), at("/game/thief")];
  await seconds(2);
  expect(doing(0)).toBe("patrol");
  expect(guard.position.x > -8.5).toBe(true);

  thief.teleport([-1, 0, 1.5]);
  await until(() => doing(0) === "chase", 1);
  await seconds(0.3);
  thief.teleport([-12, 0, 8.5]);
  await until(() => doing(0) === "search", 0.5);
  await until(() => guard.position.distance([-1, 0, 1.5]) < 0.5, 4);
  await until(() => doing(0) === "patrol", 9);
});

test("a guard who catches the thief sends him back", async () => {
  const thief = at("/game/thief");
  await seconds(2);
  thief.teleport([-3, 0, 1.5]);
  await until(() => thief.position.z > 7, 3);
});

test("running is heard, and sneaking is not", async () => {
  at("/game/thief").teleport([-12.5, 0, 1.5]);
  press("move.up");
  await seconds(0.5);
  expect(doing(0)).toBe("patrol");
  press("run");
  await until(() => doing(0) === "listen", 0.5);
  release();
  await until(() => doing(0) === "search", 1);
});

test("a stone draws a guard, who goes on after a load", async () => {
  const thief = at("/game/thief");
  thief.teleport([-13, 0, 3]);
  thief.lookAt([-13, 0, -10]);
  await tap("throw");
  await until(() => doing(0) === "listen", 2);
  const place = at("/game/guards/0").Senses?.focus?.place ?? [0, 0, 0];
  thief.teleport([-12, 0, 8]);
  await save("user:test");
  await load("user:test");
  await until(() => at("/game/guards/0").position.distance(place) < 1.5, 9);
});

test("the gem is carried off, and goes back for another try", async () => {
  const [thief, gem] = [at("/game/thief"), at("/game/gem")];
  thief.teleport([12, 0, -6]);
  await until(() => gem.parent === thief, 0.1);
  thief.teleport([-11.5, 0, 7.5]);
  await until(() => gem.parent !== thief, 0.1);
  expect(gem.position).toBeNear([12, 1, -6.5]);
});

test("the door shortens the way into the vault", async () => {
  const ways = at("/game/ways").NavMesh;
  const length = () => ways?.findPath([9.5, 0, -1], [9.5, 0, -5])?.length ?? 0;
  expect(length() > 15).toBe(true);
  at("/game/thief").teleport([9.5, 0, -2]);
  await tap("door");
  expect(length()).toBeNear(4);
  await tap("views");
  expect(ai.showNavMeshes).toBe(true);
});
