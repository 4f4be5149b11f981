// A window that can be dragged, sized and rolled up, and that changes the theme and the scale.
import { create, gui } from "carina";

/** @param {string} parent */
export function addAppearance(parent) {
  gui.loadSkin("ember.looknfeel");
  const path = `${parent}/appearance`;
  create("Window", path, { text: "Appearance", align: "end", position: [-12, 44], width: 200, closable: false });
  create("Column", `${path}/body`, { width: "100%" });
  for (const theme of ["Carina/Dark", "Carina/Light", "Ember"]) {
    const text = theme.replace("Carina/", "");
    const choice = create("RadioButton", `${path}/body/${text.toLowerCase()}`, { text, checked: theme === gui.theme });
    choice.on("clicked", () => { gui.theme = theme; });
  }
  const label = create("Label", `${path}/body/label`, { type: "Hint", text: "Scale 1" });
  const scale = create("Slider", `${path}/body/scale`, { min: 0.75, max: 2, step: 0.25, value: 1 });
  scale.on("changed", (value) => { label.text = `Scale ${value}`; });
  scale.on("accepted", (value) => { gui.scale = value; });
}
