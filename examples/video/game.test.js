import { video } from "carina";
import { at, expect, seconds, test } from "carina:test";

// Without ffmpeg each film ends at once, and the game goes on all the same.
test("the television follows the cut-scene", async () => {
  video.stop();
  await seconds(0.5);
  const tv = at("/game/tv").Video;
  expect(video.playing).toBe(false);
  expect(tv.duration === 0 || (tv.playing && tv.time > 0.4)).toBe(true);
});
