import { audio } from "carina";
import { at, expect, seconds, test } from "carina:test";

test("the music changes in the cave, and the drone hums on", async () => {
  expect(audio.music).toBe("sounds:day.ogg");
  await seconds(9);
  expect(audio.music).toBe("sounds:cave.ogg");
  expect(at("/game/drone/hum").Sound.playing).toBe(true);
});
