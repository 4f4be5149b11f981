// The parts that menus are made of.
import { audio, type Button, type Column, create } from "carina";

/** Makes a hidden card in the middle of the screen, which keys and gamepads can walk through. */
export function card(name: string, title: string, width = 340): Column {
  const menu = create("Column", `/gui/${name}`, { type: "Card", width, align: "center", valign: "center", modal: true, navigable: true, visible: false });
  create("Label", `${menu.path}/title`, { type: "Headline", text: title, align: "center" });
  return menu;
}

export function button(path: string, text: string, act: () => unknown, type = "MenuButton"): Button {
  const made = create("Button", path, { type, text });
  made.on("clicked", () => {
    audio.play("sounds:click.wav");
    return act();
  });
  return made;
}
