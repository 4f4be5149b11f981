import { video } from "carina";
import { at, expect, seconds, tapControl, test } from "carina:test";

// Without ffmpeg each film ends at once, and the game goes on all the same.
test("the television plays, and P pauses it", async () => {
  await seconds(0.5);
  await tapControl("p");
  const tv = at("/game/tv").Video;
  const held = tv.time;
  await seconds(0.2);
  expect(video.playing).toBe(false);
  expect(tv.duration === 0 || (tv.playing && held > 0.4)).toBe(true);
  expect(tv.time).toBe(held);
});
