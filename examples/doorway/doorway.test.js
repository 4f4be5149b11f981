import { ai, query, wait } from "carina";
import { expect, tap, test } from "carina:test";

test("both crowds make for the other side, and P shows their paths", async () => {
  await wait(0.5);
  const agents = query("Agent").map((walker) => walker.Agent);
  expect(agents.filter((agent) => agent.progress === "underway" && agent.goal.x * agent.velocity.x > 0).length).toBeGreaterThan(180);
  await tap("paths");
  expect(ai.showPaths).toBe(true);
});
