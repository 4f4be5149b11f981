// A form in tabs, and a modal dialog from a layout file.
import { create, gui } from "carina";

/**
 * @param {string} parent
 * @param {(text: string) => void} say
 */
export function addHero(parent, say) {
  const card = `${parent}/hero`;
  create("Column", card, { type: "Panel", width: 290, stretch: 1 });
  create("Label", `${card}/title`, { type: "Heading", text: "Forms" });
  create("Tabs", `${card}/tabs`, { stretch: 1 });

  const page = `${card}/tabs/hero`;
  create("Column", page, { text: "Hero", spacing: 12 });
  const form = `${page}/form`;
  create("Grid", form, { columnStretch: [0, 1], spacing: [12, 8] });
  /** @param {string} text */
  const field = (text) => {
    const path = `${form}/${text.toLowerCase()}`;
    create("Label", `${path}Label`, { text });
    return path;
  };
  const name = create("EditBox", field("Name"), { text: "Ida of the Marsh" });
  create("EditBox", field("Password"), { text: "swordfish", password: true });
  create("EditBox", field("Guild"), { placeholder: "None yet" });
  create("EditBox", field("Realm"), { text: "Westmere", enabled: false });
  create("ComboBox", field("Calling"), { items: ["Ranger", "Ferryman", "Herbalist", "Smith"], selected: 1 });
  create("Spinner", field("Level"), { min: 1, max: 60, value: 12 });
  name.on("accepted", (text) => say(`The hero is called ${text}`));

  const story = create("TextArea", `${page}/story`, {
    stretch: 1, height: 60,
    text: "Ida kept the ferry until the river ran dry, and then walked up its bed to find out why.\n\nSelect, copy, paste and undo work here.",
  });

  create("GroupBox", `${page}/skills`, { text: "Skills", height: 130 });
  create("ScrollPane", `${page}/skills/pane`, { width: "100%", height: "100%" });
  create("Column", `${page}/skills/pane/all`, { width: "100%", spacing: 2 });
  ["Rowing", "Fishing", "Knots", "Herb lore", "Archery", "Haggling", "Tracking", "Cooking"].forEach((text, i) => {
    create("CheckBox", `${page}/skills/pane/all/skill${i}`, { text, checked: i % 3 === 0 });
  });

  create("Column", `${card}/tabs/script`, { text: "Script" });
  create("TextArea", `${card}/tabs/script/code`, {
    stretch: 1, font: "Mono", code: true, lineNumbers: true, wrap: false,
    text: 'export function greet(hero) {\n  console.log("Well met,", hero.name);\n}\n',
  });
  create("Widget", `${card}/tabs/locked`, { text: "Locked", enabled: false });

  create("Row", `${card}/buttons`, { justify: "end" });
  const ask = create("Button", `${card}/buttons/discard`, { text: "Discard…" });
  const save = create("Button", `${card}/buttons/save`, { type: "PrimaryButton", text: "Save" });
  save.on("clicked", () => say(`${name.text} was saved`));

  const dialog = gui.load("discard.layout");
  ask.on("clicked", () => { dialog.visible = true; });
  gui.handle("keep", () => { dialog.visible = false; });
  gui.handle("discard", () => {
    name.text = story.text = "";
    dialog.visible = false;
  });
}
