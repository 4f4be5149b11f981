// Gather the coins: carina run examples/sprites
import { component, create, draw, input, onFrame, onTick, query, spawn } from "carina";

input.bind("left", ["a", "left"]);
input.bind("right", ["d", "right"]);
input.bind("up", ["w", "up"]);
input.bind("down", ["s", "down"]);
input.bind("walk", ["mouse:left"]);

const [COLUMNS, ROWS, COINS, SPEED] = [32, 20, 12, 70];
const [GRASS, FLOWERS, WALL] = [1, 2, 3];
const texture = "textures:sheet.png";
const art = { texture, frameSize: 16, nearest: true };

const camera = create("Camera2D", "/game/camera", { size: [320, 180], snap: true, position: [160, 90, 0] });
const map = create("TileMap", "/game/map", { texture, tileSize: 16, columns: COLUMNS, rows: ROWS, nearest: true });
for (let row = 0; row < ROWS; row++) {
  for (let column = 0; column < COLUMNS; column++) {
    const rim = column % (COLUMNS - 1) === 0 || row % (ROWS - 1) === 0;
    const ruin = row % 6 === 3 && column % 8 > 4;
    map.setCell(column, row, rim || ruin ? WALL : Math.random() < 0.1 ? FLOWERS : GRASS);
  }
}

/** @returns {[number, number, number]} the centre of some cell that is no wall */
function freePlace() {
  const [column, row] = [Math.floor(Math.random() * COLUMNS), Math.floor(Math.random() * ROWS)];
  const { x, y } = map.cellToWorld(column, row);
  return map.cell(column, row) === WALL ? freePlace() : [x, y, 0];
}

/** @param {number} x @param {number} y */
function blocked(x, y) {
  const cell = map.worldToCell([x, y]);
  return map.cell(cell.x, cell.y) === WALL;
}

// What stands on the ground has its pivot at its foot, and is sorted by that.
const hero = create("Flipbook", "/game/hero", { ...art, pivot: [0, 0.4], ySort: true, position: [152, 104, 0] });
for (let i = 0; i < 24; i++) spawn("Sprite", { ...art, frame: 16, pivot: [0, 0.5], ySort: true, scale: 2, position: freePlace() });
component("Coin", { worth: 1 });
for (let i = 0; i < COINS; i++) spawn("Flipbook", { ...art, first: 8, count: 4, fps: 8, order: 1, position: freePlace() }).add("Coin");

onTick((dt) => {
  const at = hero.position;
  let [x, y] = [input.axis("left", "right"), input.axis("up", "down")];
  if (input.held("walk")) {
    const goal = camera.screenToWorld(input.pointer);
    if (Math.hypot(goal.x - at.x, goal.y - at.y) > 2) [x, y] = [goal.x - at.x, goal.y - at.y];
  }
  const step = (SPEED * dt) / (Math.hypot(x, y) || 1);
  if (!blocked(at.x + x * step + 6 * Math.sign(x), at.y)) at.x += x * step;
  if (!blocked(at.x, at.y + y * step + 2 * Math.sign(y))) at.y += y * step;
  if (x) hero.flipX = x < 0;
  hero.play(4, 4, x || y ? 14 : 3);
  camera.position = [Math.min(Math.max(at.x, 160), 16 * COLUMNS - 160), Math.min(Math.max(at.y, 90), 16 * ROWS - 90), 0];

  for (const coin of query("Coin", "Transform")) {
    if (Math.hypot(coin.position.x - at.x, coin.position.y - at.y + 4) > 10) continue;
    spawn("Flipbook", { ...art, first: 12, count: 4, fps: 14, mode: "vanish", additive: true, order: 2, position: coin.position });
    coin.destroy();
  }
});

onFrame(() => {
  const left = query("Coin").length;
  draw.push({ space: "view" });
  draw.image(texture, 4, 4, { region: [48, 0, 16, 16], border: [3, 3, 3, 3], size: [62, 20], nearest: true });
  draw.image(texture, 7, 6, { region: [0, 32, 16, 16], nearest: true });
  draw.text(`${COINS - left} / ${COINS}`, 24, 8, 10);
  draw.text("WASD, the arrows or the mouse", 160, 168, 7, "#ffffff", { align: "center", outline: 0.6 });
  if (left === 0) draw.text("All gathered!", 160, 60, 28, "#ffcd3c", { align: "center", outline: 1.5, shadow: [1, 2] });
  draw.pop();
});
