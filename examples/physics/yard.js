import { color, create } from "carina";

/** @import { ColorLike, Joint, Properties, Shape } from "carina" */

const wood = "#b98a55";
const steel = "#46505c";
const stone = "#c9c2b4";

/**
 * Makes a Shape with a Collider that fits it.
 * @param {string} name
 * @param {Properties<Shape>} properties
 */
export function piece(name, properties) {
  return create("Shape", `/game/yard/${name}`, { Collider: {}, ...properties });
}

/**
 * Makes a joint under a body, so that its position counts from the body's centre.
 * @param {Shape} body
 * @param {Properties<Joint>} properties
 */
function join(body, properties, name = "joint") {
  return create("Joint", `${body.path}/${name}`, properties);
}

function stacks() {
  for (let row = 0; row < 6; row++) {
    for (let i = 0; i < 6 - row; i++) {
      const position = [-4.5, 0.35 + 0.7 * row, -3.5 + 0.72 * (i - (5 - row) / 2)];
      piece(`wall/${row}_${i}`, { size: 0.7, color: color.hsv(0.02 + 0.022 * row, 0.75, 0.9), position, RigidBody: {} });
    }
  }
  for (let i = 0; i < 10; i++) {
    piece(`tower/${i}`, { size: [0.9, 0.4, 0.9], color: color.hsv(0.5 + 0.018 * i, 0.65, 0.85), position: [-0.5, 0.2 + 0.4 * i, -3.5], euler: [0, 0.15 * i, 0], RigidBody: {} });
  }
}

// A chain of 12 light links holds a ball of 500 kg, which starts drawn aside.
function wreckingBall() {
  for (const z of [-6.5, -0.5]) piece(`crane/post${z}`, { size: [0.3, 7.2, 0.3], color: steel, position: [-6, 3.6, z] });
  let other = piece("crane/beam", { size: [0.3, 0.3, 6.3], color: steel, position: [-6, 7.2, -3.5] });
  const tilt = -1.1;
  /** @param {number} along */
  const place = (along) => ({ position: [-6 + along * Math.sin(tilt), 7.05 - along * Math.cos(tilt), -3.5], euler: [0, 0, tilt] });
  for (let i = 0; i < 12; i++) {
    const link = piece(`crane/link${i}`, { shape: "capsule", size: [0.14, 0.44, 0.14], color: "#d8dde2", metallic: 1, gloss: 0.7, ...place(0.2 + 0.4 * i), RigidBody: { mass: 3 } });
    join(link, { kind: "ball", other, position: [0, 0.2, 0] });
    other = link;
  }
  const ball = piece("crane/ball", { shape: "sphere", size: 1.4, color: "#2b2f36", gloss: 0.8, ...place(5.5), RigidBody: { mass: 500, damping: 0.1 } });
  join(ball, { kind: "ball", other, position: [0, 0.7, 0] });
}

// Its hinges give way under a hard enough blow.
function bridge() {
  let other = piece("bridge/west", { size: [1.2, 2.5, 2], color: stone, position: [2.4, 1.25, -3.5] });
  const east = piece("bridge/east", { size: [1.2, 2.5, 2], color: stone, position: [9.6, 1.25, -3.5] });
  const hinge = /** @type {const} */ ({ kind: "hinge", axis: [0, 0, 1], breakForce: 25000 });
  // The hinges lie on a parabola: a bridge without sag would be under a huge tension.
  /** @param {number} i */
  const height = (i) => 2.45 - (i * (12 - i)) / 72;
  let half = 0;
  for (let i = 0; i < 12; i++) {
    const rise = height(i + 1) - height(i);
    half = Math.hypot(0.5, rise) / 2;
    const place = { position: [3.25 + 0.5 * i, height(i) + rise / 2, -3.5], euler: [0, 0, Math.atan2(rise, 0.5)] };
    const plank = piece(`bridge/plank${i}`, { size: [0.44, 0.1, 1.8], color: wood, ...place, RigidBody: { damping: 1 } });
    join(plank, { ...hinge, other, position: [-half, 0, 0] });
    other = plank;
  }
  join(other, { ...hinge, other: east, position: [half, 0, 0] }, "end");
  for (let i = 0; i < 3; i++) piece(`bridge/crate${i}`, { size: 0.6, color: "#7d9c52", position: [5 + i, 2.8 + 0.3 * i, -3.5], RigidBody: {} });
}

// Motors without a speed are the friction in its joints.
function ragdoll() {
  /**
   * Makes a limb, joined to another at its top or, if it rises from that, at its foot.
   * @param {string} name
   * @param {number[]} box its x, y, width and height
   * @param {ColorLike} color
   * @param {Properties<Joint>} [joint]
   */
  const limb = (name, [x, y, width, height], color, joint, rises = false) => {
    const body = piece(`doll/${name}`, { shape: "capsule", size: [width, height, width], color, position: [1.2 + x, 1.5 + y, 0.8], RigidBody: { velocity: [0, 0, 1 - y] } });
    if (joint) join(body, { motorForce: 0.3, position: [0, (rises ? -0.4 : 0.4) * height, 0], ...joint });
    return body;
  };
  const [skin, shirt, trousers] = /** @type {const} */ (["#e9b894", "#e2622b", "#34508c"]);
  const ball = /** @type {const} */ ({ kind: "ball", min: -0.4, max: 0.4 });
  const hinge = /** @type {const} */ ({ kind: "hinge", axis: [1, 0, 0] });
  const hips = limb("hips", [0, 1.3, 0.36, 0.42], trousers);
  const chest = limb("chest", [0, 1.66, 0.38, 0.54], shirt, { ...ball, other: hips, cone: 0.5 }, true);
  limb("head", [0, 2.08, 0.28, 0.34], skin, { ...ball, other: chest, cone: 0.6 }, true);
  for (const side of [-1, 1]) {
    const thigh = limb(`thigh${side}`, [0.12 * side, 0.9, 0.2, 0.62], trousers, { ...ball, other: hips, cone: 1.1 });
    limb(`shin${side}`, [0.12 * side, 0.38, 0.16, 0.64], trousers, { ...hinge, other: thigh, max: 2.3 });
    const arm = limb(`arm${side}`, [0.28 * side, 1.64, 0.14, 0.46], shirt, { ...ball, other: chest, cone: 2 });
    limb(`forearm${side}`, [0.28 * side, 1.25, 0.12, 0.5], skin, { ...hinge, other: arm, min: -2.3 });
  }
}

// A spring closes it, from either side.
function door() {
  for (const x of [-8.4, -6.6]) piece(`door/post${x}`, { size: [0.2, 2.5, 0.3], color: stone, position: [x, 1.25, 3] });
  piece("door/lintel", { size: [2.2, 0.2, 0.36], color: stone, position: [-7.5, 2.6, 3] });
  const leaf = piece("door/leaf", { size: [1.46, 2.3, 0.08], color: "#b5382e", gloss: 0.4, position: [-7.5, 1.25, 3], RigidBody: {} });
  join(leaf, { kind: "hinge", position: [-0.73, 0, 0], min: -1.6, max: 1.6, frequency: 0.5, dampingRatio: 0.3 });
  create("Shape", `${leaf.path}/knob`, { shape: "sphere", size: [0.14, 0.14, 0.3], color: "#e8c25a", metallic: 1, gloss: 0.8, position: [0.55, 0, 0] });
}

// A motor stirs all sorts of shapes in a pen.
function mixer() {
  for (let i = 0; i < 12; i++) {
    const turn = (i * Math.PI) / 6;
    piece(`mixer/rim${i}`, { size: [1.34, 0.5, 0.15], color: stone, position: [5.5 + 2.4 * Math.sin(turn), 0.25, 3 + 2.4 * Math.cos(turn)], euler: [0, turn, 0] });
  }
  const paddle = piece("mixer/paddle", { size: [2.6, 0.4, 0.2], color: "#f0b429", gloss: 0.5, position: [5.5, 0.22, 3], RigidBody: {} });
  join(paddle, { kind: "hinge", motorSpeed: 1.5, motorForce: 3000 });
  const shapes = /** @type {const} */ (["sphere", "box", "capsule", "cylinder", "cone", "octahedron"]);
  for (let i = 0; i < 18; i++) {
    const shape = shapes[i % shapes.length];
    const size = shape === "capsule" ? [0.35, 0.8, 0.35] : 0.55;
    const position = [5.5 + Math.sin(2.4 * i), 1 + 0.45 * i, 3 + Math.cos(2.4 * i)];
    piece(`mixer/${shape}${i}`, { shape, size, color: color.hsv(i / 18, 0.65, 0.95), gloss: 0.6, position, euler: [i, 0, i], RigidBody: {} });
  }
}

// A slider with a spring throws back what lands on it.
function trampoline() {
  const board = piece("trampoline/board", { shape: "cylinder", size: [1.8, 0.12, 1.8], color: "#3d7fc4", position: [-3.6, 0.8, 3.5], RigidBody: { mass: 20 } });
  join(board, { kind: "slider", min: -0.7, max: 0.3, frequency: 2.5, dampingRatio: 0.02 });
  create("Shape", `${board.path}/rod`, { shape: "cylinder", size: [0.2, 1.2, 0.2], color: steel, position: [0, -0.6, 0] });
  piece("trampoline/ball", { shape: "sphere", size: 0.7, color: "#f4f0e6", gloss: 0.6, position: [-3.6, 5, 3.5], RigidBody: { mass: 40 } });
}

// The pad shines while anything is in the trigger above it.
function goal() {
  const pad = create("Shape", "/game/yard/pad", { shape: "cylinder", size: [2.4, 0.04, 2.4], color: steel, position: [0, 0.02, 4] });
  const trigger = create("Collider", "/game/yard/pad/trigger", { shape: "cylinder", size: [2.4, 1, 2.4], trigger: true, position: [0, 0.55, 0] });
  let inside = 0;
  /** @param {number} change */
  const count = (change) => () => {
    inside += change;
    pad.unlit = inside > 0;
    pad.color = inside > 0 ? "#5dff8f" : steel;
  };
  trigger.on("enter", count(1));
  trigger.on("exit", count(-1));
}

export function build() {
  piece("ground", { size: [600, 1, 600], color: "#7f9670", position: [0, -0.5, 0] });
  for (const part of [stacks, wreckingBall, bridge, ragdoll, door, mixer, trampoline, goal]) part();
}
