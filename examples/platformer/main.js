// Gather the coins, by stairs, a ferry and a lift: carina run examples/platformer
import { create, destroy, draw, input, lookup, onFrame, onTick, time, vec3, viewDirection } from "carina";
import { coinPlaces, start } from "./level.js";

const knight = create("Model", "/game/knight", { source: "meshes:knight.glb", graph: "anims:knight.toml", position: start, euler: [0, Math.PI, 0] });
const hero = knight.add("Character", { acceleration: 40, airAcceleration: 20, gravityScale: 2 }).Character;
create("FollowCamera", "/game/camera", { target: knight, distance: 7, pitch: 0.33, offset: [0, 1.4, 0], orbit: true });

const coins = create("Node", "/game/coins");
for (const [i, position] of coinPlaces.entries()) {
  const coin = create("Shape", `/game/coins/${i}`, { shape: "cylinder", size: [0.6, 0.1, 0.6], euler: [Math.PI / 2, 0, 0], position, color: "#ffc629", gloss: 0.6 });
  coin.add("Collider", { shape: "sphere", size: [0.9, 0.9, 0.9], trigger: true }).on("enter", (other) => {
    if (other !== knight) return;
    destroy(coin);
    if (coins.children.length === 0) knight.trigger("won");
  });
}

// Where he comes back to from the sea.
let safe = start;
knight.on("enter", (other) => {
  if (other === lookup("/game/ferry")) safe = [0, 1.6, -11];
});

onTick((dt) => {
  const { x, z } = viewDirection();
  const ahead = vec3(x, 0, z).normalize();
  const stick = input.vector("move");
  const way = ahead.scale(stick.y).add(ahead.cross([0, 1, 0]).scale(stick.x));
  hero.walk = way.scale(input.held("stroll") ? 1.4 : 4.5);
  if (input.pressed("jump")) hero.jump(1.3);
  if (knight.position.y < -4) knight.teleport(safe);

  if (stick.x || stick.y) {
    const facing = knight.forward;
    knight.rotate([0, 1, 0], Math.atan2(facing.cross(way).y, facing.dot(way)) * 14 * dt);
  }
  // His legs go by what he really does, so they rest against a wall and on the ferry.
  const own = hero.velocity.sub(hero.groundVelocity);
  knight.setParameter("speed", Math.hypot(own.x, own.z));
  knight.setParameter("grounded", hero.grounded || time.tick <= 1);
  for (const coin of coins.children) coin.rotate([0, 1, 0], 2.5 * dt);
});

onFrame(() => {
  const left = coins.children.length;
  draw.text(left ? `Coins ${coinPlaces.length - left} / ${coinPlaces.length}` : "You have them all!", 16, 14, 24, "#ffe27a", { outline: 2 });
  draw.text("WASD run   Shift stroll   Space jump   Right mouse look", 16, draw.size.y - 30, 16, "#ffffff", { outline: 2 });
});
