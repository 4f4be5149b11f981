import { component, create, system } from "carina";

export const WIDTH = 384;
export const HEIGHT = 216;

create("Camera2D", "/game/camera", { size: [WIDTH, HEIGHT], position: [WIDTH / 2, HEIGHT / 2, 0], snap: true });

component("Motion", { velocity: [0, 0, 0] });
system("move", ["Transform", "Motion"], (t, motion, dt) => {
  t.position.x += motion.velocity.x * dt;
  t.position.y += motion.velocity.y * dt;
});

system("leave", ["Transform", "Motion", "Sprite"], (t, _motion, _sprite, _dt, node) => {
  const { x, y } = t.position;
  if (x < -40 || x > WIDTH + 40 || y < -40 || y > HEIGHT + 40) node.destroy();
});

/** @param {string} name @param {number} order @param {number} speed */
function addLayer(name, order, speed) {
  const map = create("TileMap", `/game/${name}`, { order, repeatY: true, nearest: true });
  map.loadTiled("maps:space.json", name).add("Motion", { velocity: [0, speed, 0] });
}

addLayer("stars", -2, 8);
addLayer("station", -1, 30);
