// Every widget of the default skin. Tab, the arrows and a gamepad reach them all.
import { create, gui } from "carina";
import { addControls } from "./controls.js";
import { addHero } from "./hero.js";

gui.loadSkin("ember.looknfeel");

const root = "/gui/gallery";
create("Column", root, { width: "100%", height: "100%", spacing: 0, navigable: true });
create("ScrollPane", `${root}/view`, { stretch: 1 });
const cards = `${root}/view/cards`;
create("Row", cards, { width: "100%", height: "100%", padding: 12, spacing: 12, properties: { MinSize: [1180, 660] } });
const status = create("Label", `${root}/status`, { type: "Hint", text: "Ready", margin: [14, 0, 14, 8] });

/** @param {string} text */
function say(text) {
  status.text = text;
}

addControls(cards, say);
addHero(cards, say);
