// A list with columns, one of 100,000 rows, and a tree with a context menu.
import { create } from "carina";

/**
 * @param {string} parent
 * @param {(text: string) => void} say
 */
export function addLists(parent, say) {
  const card = `${parent}/lists`;
  create("Column", card, { type: "Panel", width: 290, stretch: 1 });
  create("Label", `${card}/listsTitle`, { type: "Heading", text: "Lists" });
  const rooms = create("ListBox", `${card}/rooms`, {
    stretch: 1, height: 130, sortable: true,
    columns: ["Room", { text: "Players", width: 74, align: "right" }, { text: "Ping", width: 60, align: "right" }],
    items: [["The ferry", "3", "18"], ["Dry river", "12", "45"], ["Westmere", "7", "31"], ["Salt road", "1", "120"]],
    selected: 1,
  });
  rooms.on("changed", (index) => say(`Room ${index} is selected`));
  create("ListBox", `${card}/many`, { stretch: 1, height: 110, multiple: true }).setSource(100000, (i) => `Row ${i + 1} of 100,000`);

  create("Label", `${card}/treeTitle`, { type: "Heading", text: "Tree" });
  const tree = create("Tree", `${card}/tree`, {
    stretch: 1, height: 190, renamable: true, draggable: true, multiple: true,
    items: [
      { text: "Harbour", expanded: true, children: [{ text: "Ferry", expanded: true, children: ["Oar", "Lantern"] }, "Ida"] },
      { text: "Marsh", children: ["Heron", "Reeds"] },
      "Sun",
    ],
  });
  tree.on("dropped", (ids, into, before) => {
    for (const id of ids) tree.moveItem(id, into, before);
  });
  const menu = create("Menu", `${card}/tree/menu`, { context: true });
  menu.addItem("Add").on("clicked", () => { tree.selected = tree.addItem("New item", tree.selected); });
  menu.addItem("Delete", "Del").on("clicked", () => {
    while (tree.selected) tree.removeItem(tree.selected);
  });
  create("Label", `${card}/hint`, { type: "Hint", text: "Drag items, rename one with F2, or right click." });
}
