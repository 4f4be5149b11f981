// A chat log with a line to write in, and the other widgets that are typed into.
import { create } from "carina";

create("Window", "/gui/chat", { text: "Chat", position: [24, 24], size: [460, 340] });
create("Column", "/gui/chat/body", { area: [0, 0, "100%", "100%"] });
const log = create("TextArea", "/gui/chat/body/log", { readOnly: true, maxLines: 500, stretch: 1 });
const line = create("EditBox", "/gui/chat/body/line", { placeholder: "Say something", maxLength: 200 });

create("Window", "/gui/player", { text: "Player", position: [508, 24], size: [420, 340] });
create("Grid", "/gui/player/form", { area: [0, 0, "100%", "100%"], columns: 2, columnStretch: [0, 1], rowStretch: [0, 0, 0, 1] });
create("Label", "/gui/player/form/nameLabel", { text: "Name" });
const name = create("EditBox", "/gui/player/form/name", { text: "Ada", pattern: "\\pL{1,12}" });
create("Label", "/gui/player/form/passwordLabel", { text: "Password" });
create("EditBox", "/gui/player/form/password", { password: true });
create("Label", "/gui/player/form/levelLabel", { text: "Level" });
const level = create("Spinner", "/gui/player/form/level", { value: 1, min: 1, max: 60 });
create("TextArea", "/gui/player/form/macro", {
  span: 2,
  font: "Mono",
  code: true,
  lineNumbers: true,
  text: "if (health < 20) {\n\tdrink(potion);\n}",
});

function say(who: string, text: string) {
  log.appendLine(`${who}: `, [0.55, 0.74, 1]);
  log.append(text);
}

say("小明", "大家好！今天晚上八点在东门集合，一起去打副本，记得带上药水和回城卷轴。");
say("Zoë", "Tags stay as they are typed: [colour='FFFF0000']not red.");
say("Noor", "مرحبا بالجميع");

line.on("accepted", (text) => {
  if (text) say(name.text, text);
  line.text = "";
  log.scrollToEnd();
});
level.on("changed", (value) => log.appendLine(`${name.text} is now at level ${value}.`, [1, 0.8, 0.35]));
line.focus();
