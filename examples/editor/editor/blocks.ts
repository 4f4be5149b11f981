// An importer: each cell of a CSV file is the height of a pillar of stone.
import { create, editor, files } from "carina";

const side = 0.8;

editor.addImporter(".csv", (file, root) => {
  const rows = files.readText(file).split(/\r\n?|\n/);
  rows.forEach((row, z) => {
    row.split(",").forEach((cell, x) => {
      const height = side * Number(cell);
      if (!(height >= 0)) throw new Error(`${file}:${z + 1}: "${cell.trim()}" is no height`);
      if (height === 0) return;
      create("Shape", `${root.path}/block_${x}_${z}`, {
        size: [side, height, side],
        position: [side * x, height / 2, side * z],
        color: (x + z) % 2 ? "#a9a69c" : "#99978f",
      }).add("Collider");
    });
  });
});
