// A menu in which the player picks their own controls. It runs in frames, so it
// works while the game is paused.
import { draw, input, time } from "carina";

const actions = /** @type {const} */ (["move.up", "move.down", "move.left", "move.right", "jump"]);
/** @type {Record<string, string>} */
const titles = {
  "move.up": "Forward",
  "move.down": "Back",
  "move.left": "Left",
  "move.right": "Right",
  jump: "Jump",
  rename: "Rename",
  capture: "Pointer",
  takeOff: "Fly",
  menu: "Controls",
  debug: "Debug view",
};
const title = (/** @type {string} */ action) => titles[action] ?? action;
let row = 0;
let note = "";

/** @param {(typeof actions)[number]} action */
async function change(action) {
  note = "Press a key or button, or Escape.";
  const control = await input.listen();
  const others = control ? input.conflicts(action, control) : [];
  note = others.length > 0 ? `${input.label(control)} is in use: ${others.map(title).join(", ")}` : "";
  if (!control || others.length > 0) return;
  // A new key leaves the pad's controls alone, and the other way round.
  const onPad = (/** @type {string} */ name) => /^(pad|joy)/.test(name);
  input.rebind(action, [control, ...input.controls(action).filter((old) => onPad(old) !== onPad(control))]);
}

export function showMenu() {
  if (input.pressed("menu")) {
    time.paused = !time.paused;
    if (time.paused) input.pushContext("menu");
    else input.popContext("menu");
    input.pointerMode = "free";
  }
  if (input.context() !== "menu") return;

  if (input.pressed("select.down")) row = (row + 1) % actions.length;
  if (input.pressed("select.up")) row = (row + actions.length - 1) % actions.length;
  if (input.pressed("change")) change(actions[row] ?? "jump");
  if (input.pressed("defaults")) input.resetControls();

  draw.rect(20, 20, 380, 200, [0, 0, 0, 0.75]);
  for (const [i, action] of actions.entries()) {
    const tint = i === row ? "#ffd040" : "#ffffff";
    draw.text(title(action), 36, 32 + 28 * i, 18, tint);
    draw.text(input.prompt(action), 200, 32 + 28 * i, 18, tint);
  }
  draw.text(note || `${input.prompt("change")}: change   ${input.prompt("defaults")}: defaults   ${input.prompt("menu")}: back`, 36, 186, 16, "#b0c8ff");
}
