// The options menu. Its choices are kept in the preferences, as the engine keeps the controls.
import { type Action, audio, type Bus, type Button, create, type FollowCamera, type GfxServer, input, prefs, type ShadowServer } from "carina";
import { at } from "./level";
import { button, card } from "./widgets";

const gfx = at<GfxServer>("/sys/servers/gfx");
const shadow = at<ShadowServer>("/sys/servers/shadow");

const QUALITIES = [
  { name: "Low", path: "renderpath:low.xml", resolution: 512, lamps: -1 },
  { name: "Medium", path: "renderpath:dusk.xml", resolution: 1024, lamps: -1 },
  { name: "High", path: "renderpath:dusk.xml", resolution: 2048, lamps: 4 },
];

const CONTROLS: [Action, string][] = [
  ["move.up", "Forward"],
  ["move.down", "Back"],
  ["move.left", "Left"],
  ["move.right", "Right"],
  ["attack", "Attack"],
  ["jump", "Jump"],
  ["roll", "Roll"],
];

export const options = card("options", "Options", 860);
create("Row", "/gui/options/pages", { spacing: 40 });
const general = create("Grid", "/gui/options/pages/general", { stretch: 1, spacing: 16, columnStretch: [0, 1], valign: "start" }).path;
const controls = create("Grid", "/gui/options/pages/controls", { columns: 3, spacing: 6 }).path;
const hint = create("Label", "/gui/options/hint", { type: "Hint", align: "center", text: " " });
create("Row", "/gui/options/buttons", { spacing: 12, justify: "center" });
button("/gui/options/buttons/reset", "Reset controls", () => {
  input.resetControls();
  relabel();
});
button("/gui/options/buttons/back", "Back", () => options.close());

/** Applies a remembered option now, and returns what changes it. */
function option<T extends number | boolean>(name: string, label: string, usual: T, apply: (value: T) => void): [T, (value: T) => void] {
  create("Label", `${general}/${name}Label`, { text: label, valign: "center" });
  const value = prefs.get(name, usual) as T;
  apply(value);
  return [
    value,
    (chosen) => {
      prefs.set(name, chosen);
      apply(chosen);
    },
  ];
}

function slider(name: string, label: string, usual: number, apply: (share: number) => void): void {
  const [value, set] = option(name, label, usual, (percent) => apply(Math.min(Math.max(percent, 0), 100) / 100));
  create("Slider", `${general}/${name}`, { max: 100, step: 5, value, valign: "center" }).on("changed", set);
}

slider("volume", "Volume", 80, (share) => {
  audio.masterVolume = share * share;
});
slider("music", "Music", 70, (share) => {
  at<Bus>("/sys/buses/music").volume = share * share;
});
slider("effects", "Effects", 100, (share) => {
  at<Bus>("/sys/buses/effects").volume = share * share;
});
slider("sensitivity", "Camera", 50, (share) => {
  at<FollowCamera>("/game/camera").sensitivity = 4 ** (2 * share - 1);
});

const software = /llvmpipe|softpipe|swiftshader/i.test(gfx.renderer);
const [quality, setQuality] = option<number>("quality", "Quality", software ? 1 : 2, (index) => {
  const { path, resolution, lamps } = QUALITIES[index] ?? QUALITIES[1];
  gfx.renderPath = path;
  shadow.resolution = resolution;
  shadow.budget = lamps;
  shadow.distance = 70;
});
create("Row", `${general}/quality`, { spacing: 12 });
for (const [index, { name }] of QUALITIES.entries()) {
  const choice = create("RadioButton", `${general}/quality/${name.toLowerCase()}`, { text: name, checked: index === quality });
  choice.on("changed", (checked) => checked && setQuality(index));
}

const [checked, setFullscreen] = option<boolean>("fullscreen", "Full screen", false, (on) => {
  gfx.fullscreen = on;
});
create("CheckBox", `${general}/fullscreen`, { type: "Switch", checked, align: "start" }).on("changed", setFullscreen);

type Device = "keyboard" | "pad";
const deviceOf = (control: string): Device => (/^(pad|joy)/.test(control) ? "pad" : "keyboard");
const keys: { action: Action; device: Device; key: Button }[] = [];

for (const [action, label] of CONTROLS) {
  create("Label", `${controls}/${label}`, { text: label, valign: "center", width: 76 });
  for (const device of ["keyboard", "pad"] as const) {
    const key = button(`${controls}/${label}_${device}`, "", () => rebind(action, device, key), "Button");
    key.width = 146;
    keys.push({ action, device, key });
  }
}
options.on("shown", relabel);

function relabel(): void {
  hint.text = "Choose a control to change it.";
  for (const { action, device, key } of keys) {
    const control = input.controls(action).find((c) => deviceOf(c) === device);
    key.text = control ? input.label(control) : "None";
  }
}

/** Gives an action the next control that is pressed, and takes that from any other. */
async function rebind(action: Action, device: Device, key: Button): Promise<void> {
  key.text = "...";
  hint.text = device === "pad" ? "Press a button on the gamepad, or Escape." : "Press a key or a mouse button, or Escape.";
  const control = await input.listen({ only: device, cancel: ["escape", "pad:start"], timeout: 8 });
  if (control) {
    for (const other of input.conflicts(action, control) as Action[]) {
      input.rebind(other, input.controls(other).filter((c) => c !== control));
    }
    input.rebind(action, [control, ...input.controls(action).filter((c) => deviceOf(c) !== device)]);
  }
  relabel();
}
