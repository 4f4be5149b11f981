// A path and a flow field over a grid: carina run examples/pathfinding
import { ai, create, destroy, draw, input, lookup, onFrame, onTick, screen, spawn, time } from "carina";

create("Camera", "/game/camera", { position: [0, 16, 8] }).lookAt([0, 0, 0.8]);
create("Light", "/game/sun", { position: [-4, 9, 3], intensity: 0.8 }).lookAt([0, 0, 0]);
spawn("Shape", { shape: "plane", size: [200, 0, 200], color: "#39424a" });

const grid = create("NavGrid", "/game/grid", { source: "maps:yard.map", origin: [-14, 0, -8] });
const [columns, rows] = grid.cellCount();

/** Shows or removes a cell's wall. @param {number[]} cell */
function showWall(cell) {
  const path = `/game/walls/${cell}`;
  if (grid.costAt(cell) === 0) create("Shape", path, { size: [1, 0.6, 1], position: grid.cellToWorld(cell).add([0, 0.3, 0]), color: "#b5aa98" });
  else if (lookup(path)) destroy(path);
}
function showWalls() {
  for (let y = 0; y < rows; y++) for (let x = 0; x < columns; x++) showWall([x, y]);
}
showWalls();

// Ways go round the mud unless that is over four times as far.
grid.fillCells([15, 3], [17, 7], 4);
spawn("Shape", { shape: "plane", size: [3, 0, 5], position: grid.cellToWorld([16, 5]).add([0, 0.01, 0]), color: "#5c4228" });

// The field leads to its own object, and all the walkers share it.
const goal = create("FlowField", "/game/goal", { position: grid.cellToWorld([21, 2]) });
create("Shape", "/game/goal/flag", { shape: "cone", size: [0.6, 1.6, 0.6], position: [0, 0.8, 0], color: "#ffd23f" });
const walkers = Array.from({ length: 24 }, (_, i) =>
  spawn("Shape", { shape: "sphere", size: 0.5, position: grid.cellToWorld([1 + (i % 6), 1 + Math.floor(i / 6)]), color: "#4fb3ff", Agent: { radius: 0.25, speed: 4.5 } }),
);
const gather = () => {
  for (const walker of walkers) walker.Agent.goTo(goal);
};
gather();

onTick(() => {
  if (time.tick % 60 === 0) showWalls(); // maps/yard.map may have been edited
  if (input.pressed("view")) ai.showGrids = !ai.showGrids;
  const place = (input.pressed("goal") || input.pressed("wall")) && screen.toGround(input.pointer);
  if (!place) return;
  const cell = grid.worldToCell(place);
  if (cell[0] < 0 || cell[1] < 0 || cell[0] >= columns || cell[1] >= rows) return;
  if (input.pressed("goal")) goal.teleport(grid.cellToWorld(cell));
  else grid.setCost(cell, grid.costAt(cell) === 0 ? 1 : 0);
  showWall(cell);
  gather();
});

onFrame(() => {
  const way = grid.findPath([2, 13], grid.worldToCell(goal.position), { partial: true, straight: true });
  const corners = (way?.points ?? []).map((cell) => grid.cellToWorld(cell).add([0, 0.1, 0]));
  for (let i = 1; i < corners.length; i++) draw.line(corners[i - 1], corners[i], way?.partial ? "#ff5544" : "#ffd23f");
  draw.text(`Left: move the goal   Right: add or remove a wall   Tab: show the field   Path: ${way?.length.toFixed(1)} m`, 12, draw.size.y - 28);
});
