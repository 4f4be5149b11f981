// What stands on the road: gates, ramps, posts and stacks of crates.
import { audio, create, destroy, type Node, quat, vec3 } from "carina";
import { beside, facing, HALF_WIDTH, headingAt, line } from "./road";

export const START = 3; // the place of the line
const GATES = 7;
const CRATE = 0.9;

/** The gates in the order of a lap, which ends at the start. */
export const gates = Array.from({ length: GATES }, (_, i) => {
  const place = START + Math.round(((i + 1) * line.length) / GATES);
  const path = `/game/gates/${i}`;
  const reach = HALF_WIDTH + 2.5;
  const node = create("Collider", path, { trigger: true, size: [2 * reach + 6, 24, 2], position: beside(place), euler: [0, headingAt(place), 0] });
  for (const side of [-1, 1]) {
    create("Shape", `${path}/post${side}`, { shape: "cylinder", size: [0.5, 8, 0.5], position: [side * reach, 2.6, 0], color: "#f2f2ee", Collider: {} });
  }
  const banner = create("Shape", `${path}/banner`, { size: [2 * reach, 1.2, 0.15], position: [0, 5.8, 0], unlit: true });
  if (i === GATES - 1) {
    for (let square = 0; square < 26; square++) {
      const position = [(square - 12.5) * 0.6, square % 2 ? 0.3 : -0.3, 0] as const;
      create("Shape", `${path}/banner/square${square}`, { size: [0.6, 0.6, 0.2], position, color: "#16161a" });
    }
  }
  return { place, node, banner };
});

/** Lights up the gate to go through next. */
export function showGate(next: number): void {
  for (const [i, { banner }] of gates.entries()) banner.color = i === GATES - 1 ? "#ffffff" : i === next ? "#ffb400" : i < next ? "#3fae5a" : "#56657a";
}

for (const [i, place] of [13, 123, 199].entries()) {
  const slope = beside(place + 2).sub(beside(place));
  create("Model", `/game/ramps/${i}`, { source: "art:ramp.glb", position: beside(place), rotation: quat.look(slope), Collider: { shape: "hull" } });
}

const STACKS = [
  { place: 9, left: -3.4, rows: 3 },
  { place: 32, left: -1.5, rows: 5 },
  { place: 83, left: 1.8, rows: 4 },
  { place: 144, left: 0, rows: 5 },
  { place: 186, left: -1.8, rows: 4 },
  { place: 236, left: 0, rows: 4 },
];

/** Sets up all that can be knocked over, asleep until it is struck. */
export function setUpProps(): void {
  destroy(create("Node", "/game/props"));
  for (let place = 2; place < line.length; place += 4) {
    for (const side of [-1, 1]) {
      create("Shape", `/game/props/post${side * place}`, {
        size: [0.16, 1, 0.16],
        color: side > 0 ? "#e5452d" : "#f2f2ee",
        position: beside(place, side * (HALF_WIDTH + 1.2), 0.5),
        Collider: {},
        RigidBody: { mass: 4, asleep: true },
      });
    }
  }
  for (const [i, { place, left, rows }] of STACKS.entries()) {
    const [base, rotation] = [beside(place, left, 0.03), facing(place)];
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < rows - row; column++) {
        const position = base.add(rotation.rotate(vec3((column - (rows - row - 1) / 2) * 1.08, row + 0.5, 0).scale(CRATE)));
        create("Shape", `/game/props/crate${i}-${row}-${column}`, {
          size: CRATE,
          texture: "art:crate.png",
          color: row % 2 ? "#f0b868" : "#dd9a4c",
          position,
          rotation,
          Collider: { friction: 0.4, restitution: 0.3 },
          RigidBody: { mass: 7, asleep: true },
          Crate: { home: position },
        });
      }
    }
  }
}

export function knock(crate: Node): void {
  audio.playAt("art:knock.wav", crate, { radius: 10, volume: 0.35, pitchVariation: 0.25 });
}
