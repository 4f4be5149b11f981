// Scenes, prefabs and overrides: carina run examples/level
// Edit prefabs/lamp.scene.json while it runs, and every lamp follows.
import { draw, input, onFrame, onTick, scenes } from "carina";

input.bind("switch", ["space"]);
input.bind("lamp", ["l"]);

const yard = "scenes/yard.scene.json";
scenes.switch(yard);

onTick(() => {
  const scene = scenes.current;
  if (!scene) return;
  if (input.pressed("switch")) {
    scenes.switch(scene.Scene?.source === yard ? "scenes/night.scene.json" : yard);
  }
  if (input.pressed("lamp")) {
    const position = [14 * Math.random() - 7, 0, -2 - 2 * Math.random()];
    scenes.instantiate("prefabs/lamp.scene.json", "", { position }).moveTo(scene);
  }
});

onFrame(() => {
  const loading = scenes.progress < 1 ? `    Loading ${Math.round(100 * scenes.progress)}%` : "";
  draw.text(`Space: the other scene    L: another lamp${loading}`, 16, 12, 20);
});
