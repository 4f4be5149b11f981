// Buttons, choices, ranges, labels and images.
import { create } from "carina";

/**
 * @param {string} parent
 * @param {(text: string) => void} say
 */
export function addControls(parent, say) {
  const card = `${parent}/controls`;
  create("Column", card, { type: "Panel", width: 290, stretch: 1 });

  create("Label", `${card}/buttonsTitle`, { type: "Heading", text: "Buttons" });
  create("Grid", `${card}/buttons`, { columns: 3, columnStretch: [1, 1, 1] });
  for (const type of ["Button", "PrimaryButton", "DangerButton", "FlatButton"]) {
    const text = type.replace("Button", "") || "Plain";
    const button = create("Button", `${card}/buttons/${text.toLowerCase()}`, { type, text, tooltip: `This is the type ${type}.` });
    button.on("clicked", () => say(`${text} was clicked`));
  }
  create("Button", `${card}/buttons/icon`, { text: "Icon", image: "Carina/Plus" });
  create("Button", `${card}/buttons/disabled`, { text: "Disabled", enabled: false });

  create("Widget", `${card}/rule1`, { type: "Separator" });
  create("Label", `${card}/choicesTitle`, { type: "Heading", text: "Choices" });
  const choices = `${card}/choices`;
  create("Grid", choices, { columns: 3, columnStretch: [1, 1, 1] });
  create("CheckBox", `${choices}/shadows`, { text: "Shadows", checked: true });
  create("CheckBox", `${choices}/bloom`, { text: "Bloom" });
  create("CheckBox", `${choices}/fog`, { text: "Fog", checked: true, enabled: false });
  create("RadioButton", `${choices}/easy`, { text: "Easy" });
  create("RadioButton", `${choices}/hard`, { text: "Hard", checked: true });
  create("RadioButton", `${choices}/brutal`, { text: "Brutal", enabled: false });
  const music = create("CheckBox", `${choices}/music`, { type: "Switch", text: "Music", checked: true });
  create("CheckBox", `${choices}/voice`, { type: "Switch", text: "Voice" });
  create("CheckBox", `${choices}/snap`, { type: "ToggleButton", text: "Toggle", checked: true });

  create("Widget", `${card}/rule2`, { type: "Separator" });
  create("Label", `${card}/rangesTitle`, { type: "Heading", text: "Ranges" });
  create("Row", `${card}/ranges`);
  const bars = `${card}/ranges/bars`;
  create("Column", bars, { stretch: 1 });
  const volume = create("Slider", `${bars}/volume`, { max: 100, step: 1, value: 65 });
  create("Slider", `${bars}/locked`, { value: 0.3, enabled: false });
  const meter = create("ProgressBar", `${bars}/meter`, { max: 100, value: 65, text: "{percent}%" });
  create("ProgressBar", `${bars}/health`, { value: 0.4, color: [0.2, 0.68, 0.4], height: 10 });
  create("ScrollBar", `${bars}/scroll`, { type: "HorizontalScrollbar", document: 100, page: 30, step: 5, value: 20 });
  create("Slider", `${card}/ranges/upright`, { type: "VerticalSlider", value: 0.7 });
  volume.on("changed", (value) => { meter.value = value; });
  music.on("changed", (on) => { volume.enabled = meter.enabled = on; });

  create("Widget", `${card}/rule3`, { type: "Separator" });
  create("Label", `${card}/textTitle`, { type: "Heading", text: "Labels and images" });
  create("Row", `${card}/text`, { spacing: 12 });
  create("Image", `${card}/text/picture`, { image: "sprites:sheet.png", valign: "start" });
  create("Label", `${card}/text/markup`, {
    stretch: 1, width: 160, wrap: true, valign: "start",
    markup: "A label wraps, and its markup makes words [font='Bold']bold[font=''], [font='Italic']slanted[font=''] or [font='Mono']fixed[font='']. 中文也可以。",
  });

  create("Row", `${card}/bag`);
  ["Drag", "and drop", ""].forEach((text, i) => {
    const slot = create("Button", `${card}/bag/slot${i}`, { text, size: [84, 30], dragSource: true, dropTarget: true });
    slot.on("received", (source) => { [slot.text, source.text] = [source.text, slot.text]; });
  });
}
