// A menu command, and a function that the scatter panel uses too.
import { editor, type Node, physics } from "carina";

/** Returns the highest point of any other collider above or below an object, or null. */
export function groundAt(object: Node) {
  const { x, y, z } = object.worldPosition;
  const hits = physics.rayCastAll([x, y + 100, z], [0, -1, 0]);
  return hits.find((hit) => !`${hit.node.path}/`.startsWith(`${object.path}/`))?.point ?? null;
}

function drop(): void {
  editor.change("Drop to ground", () => {
    for (const object of editor.selection) object.worldPosition = groundAt(object) ?? object.worldPosition;
  });
}

editor.addCommand("Tools/Drop to Ground", drop, {
  shortcut: "End",
  doc: "Stands the selected objects on the ground.",
});
