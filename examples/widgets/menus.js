// A menu bar with shortcuts, marks and a submenu.
import { create, gui, quit } from "carina";

/**
 * @param {string} parent
 * @param {(text: string) => void} say
 */
export function addMenus(parent, say) {
  const bar = create("MenuBar", `${parent}/menus`);
  bar.on("accepted", (item) => say(`${item.text} was chosen`));

  const game = bar.addMenu("Game");
  game.addItem("New", "Ctrl+N").icon = "Carina/Plus";
  game.addItem("Save", "Ctrl+S");
  const recent = game.addMenu("Load recent");
  for (const name of ["The ferry", "Dry river"]) recent.addItem(name);
  game.addItem("Join a server").enabled = false;
  game.addSeparator();
  game.addItem("Quit", "Ctrl+Q").on("clicked", () => quit());

  const view = bar.addMenu("View");
  for (const text of ["Map", "Compass"]) {
    const item = view.addItem(text);
    item.checkable = item.checked = true;
  }

  bar.addMenu("Help").addItem("About", "F1").on("clicked", () => gui.message("These are all of Carina's widgets.", { title: "About" }));
}
