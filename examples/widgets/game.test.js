import { gui } from "carina";
import { at, expect, pointAt, tapControl, test, ticks } from "carina:test";

const cards = "/gui/gallery/page/view/cards";
const wide = { flags: ["--size=1280x720"] };

/** @param {string} path */
async function click(path) {
  const { x, y, width, height } = gui.widget(path).windowRect;
  pointAt([x + width / 2, y + height / 2]);
  await tapControl("mouse:left");
  await ticks(2);
}

test("the controls work each other", wide, async () => {
  await click(`${cards}/controls/ranges/bars/volume`);
  /** @type {import("carina").ProgressBar} */
  const meter = at(`${cards}/controls/ranges/bars/meter`);
  expect(meter.value).toBe(50);
  await click(`${cards}/controls/choices/music`);
  expect(gui.widget(`${cards}/controls/ranges/bars/volume`).enabled).toBe(false);
  await click("/gui/gallery/appearance/body/ember");
  expect(gui.theme).toBe("Ember");
});

test("the dialog keeps clicks from the rest, and clears the form", wide, async () => {
  await click(`${cards}/hero/buttons/discard`);
  await click(`${cards}/controls/buttons/plain`);
  expect(gui.widget("/gui/gallery/page/status").text).toBe("Ready");
  await click("/gui/discard/body/buttons/discard");
  expect(gui.widget(`${cards}/hero/tabs/hero/form/name`).text).toBe("");
  expect(gui.widget("/gui/discard").visible).toBe(false);
});

test("nothing is laid out while nothing changes", wide, async () => {
  await ticks(2);
  const { arranged } = gui.stats;
  await ticks(30);
  expect(gui.stats.arranged).toBe(arranged);
});
