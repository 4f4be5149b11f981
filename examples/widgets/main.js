// Every widget of the default skin. Tab, the arrows and a gamepad reach them all.
import { create } from "carina";
import { addAppearance } from "./appearance.js";
import { addControls } from "./controls.js";
import { addHero } from "./hero.js";
import { addLists } from "./lists.js";
import { addMenus } from "./menus.js";

const gallery = "/gui/gallery";
const page = `${gallery}/page`;
const cards = `${page}/view/cards`;

create("Widget", gallery, { navigable: true });
create("Column", page, { width: "100%", height: "100%", spacing: 0 });
addMenus(page, say);
create("ScrollPane", `${page}/view`, { stretch: 1 });
create("Row", cards, { width: "100%", height: "100%", padding: 12, spacing: 12, minSize: [1240, 640] });
const status = create("Label", `${page}/status`, { type: "Hint", text: "Ready", padding: [14, 6], properties: { BackgroundEnabled: true } });

addControls(cards, say);
addHero(cards, say);
addLists(cards, say);
create("Widget", `${cards}/roomForTheWindow`, { width: 200 });
addAppearance(gallery);

/** @param {string} text */
function say(text) {
  status.text = text;
}
