// Knights in a yard. Run it twice, and press H in one window and J in the other.
import { component, create, destroy, draw, input, lookup, network, onFrame, onTick, query, setting, spawn, vec3 } from "carina";

// Both ends build the level, so that both can work out where a step leads.
/** @param {number[]} position @param {number[]} size @param {import("carina").ColorLike} color */
const solid = (position, size, color) => spawn("Shape", { position, size, color }).add("Collider");
create("Sky", "/game/sky", { hour: 15, clouds: 0.3, heading: 0.6 });
solid([0, -0.5, 0], [400, 1, 400], "#6fa052");
solid([0, 0.8, -8], [12, 1.6, 4], "#b59a78");
for (let i = 0; i < 8; i++) solid([0, 0.1 + 0.2 * i, -4.4 - 0.2 * i], [3, 0.2, 3.2 - 0.4 * i], "#d8d2c4");
for (const x of [-5, 5]) solid([x, 0.4, -2], [1.6, 0.8, 1.6], "#b9803f");
const camera = create("FollowCamera", "/game/camera", { target: create("Node", "/game/middle"), distance: 9, pitch: 0.4, offset: [0, 1.2, 0] });

// What the legs do. The owner predicts it, and the others are sent it.
component("Gait", { speed: 0, grounded: true });
network.replicate("Gait");
network.rollback("Gait");

network.predict(
  { move: "vec2(-1..1)", jump: "bool" },
  () => ({ move: input.vector("move"), jump: input.pressed("jump") }),
  (knight, { move, jump }, dt) => {
    const body = knight.Character;
    const way = vec3(move.x, 0, -move.y).scale(1 / Math.max(Math.hypot(move.x, move.y), 1)); // no faster on the diagonal
    body.walk = way.scale(4.5);
    if (jump) body.jump(1.3);
    if (move.x || move.y) knight.rotate([0, 1, 0], Math.atan2(knight.forward.cross(way).y, knight.forward.dot(way)) * 14 * dt);
    knight.Gait.speed = Math.hypot(body.velocity.x, body.velocity.z);
    knight.Gait.grounded = body.grounded;
  },
);

/** @type {import("carina").ColorLike[]} */
const tints = ["#ffffff", "#ffa090", "#90c0ff", "#ffe070", "#a0f0a0"];

/** @param {import("carina").Node} knight */
function dress(knight) {
  const { owner } = knight.Replicated;
  create("Model", `${knight.path}/look`, { source: "meshes:knight.glb", graph: "anims:knight.toml", tint: tints[owner % tints.length] });
  if (owner === network.me) camera.target = knight;
}

network.on("joined", (player) => {
  const knight = create("Node", `/game/knights/${player}`, { position: [1.5 * (player % 5) - 2.25, 0, 1] });
  knight.add("Character", { acceleration: 40, airAcceleration: 20, gravityScale: 2 }).add("Gait");
  dress(knight.add("Replicated", { owner: player }).add("Predicted"));
});
network.on("left", (player) => destroy(`/game/knights/${player}`));
network.on("appeared", dress);

const address = setting("address", "127.0.0.1:7777");
let notice = "";
let spoiled = false;
network.on("disconnected", (reason) => {
  notice = `Disconnected (${reason.cause}). ${reason.text}`;
  camera.target = lookup("/game/middle");
});

/** @param {boolean} hosting */
function start(hosting) {
  try {
    notice = "";
    if (hosting) network.listen(address, { play: true });
    else network.connect(address);
  } catch (error) {
    notice = /** @type {Error} */ (error).message;
  }
}

onTick(() => {
  if (network.state === "offline" && (input.pressed("host") || input.pressed("join"))) start(input.pressed("host"));
  if (input.pressed("leave")) network.disconnect();
  if (input.pressed("spoil")) {
    spoiled = !spoiled;
    network.simulate(spoiled ? 0.1 : 0, spoiled ? 0.1 : 0);
  }
  for (const knight of query("Gait")) {
    /** @type {import("carina").Model | null} */
    const look = lookup(`${knight.path}/look`);
    look?.setParameter("speed", knight.Gait.speed);
    look?.setParameter("grounded", knight.Gait.grounded);
  }
});

onFrame(() => {
  const status = {
    offline: "Press H to host, or J to join",
    connecting: "Connecting...",
    reconnecting: "Reconnecting...",
    listening: `Hosting ${network.players.length} on ${network.address}`,
    connected: `Player ${network.me}: ${Math.round(network.stats().rtt * 1000)} ms there and back, ${network.corrections} corrections`,
  }[network.state];
  draw.text(status, 16, 14, 20, "#ffffff", { outline: 2 });
  draw.text(notice, 16, 42, 16, "#ffe27a", { outline: 2, width: Math.max(draw.size.x - 32, 0) });
  draw.text(`WASD run   Space jump   B ${spoiled ? "mend" : "spoil"} the connection   L leave`, 16, draw.size.y - 30, 16, "#ffffff", { outline: 2 });
});

// --set start=host or --set start=join presses the key.
const first = setting("start", "");
if (first) start(first === "host");
