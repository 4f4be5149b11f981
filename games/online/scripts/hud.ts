// The HUD and its menu. The layout binds the numbers; this chooses among texts.
import { gui, input, locale, onTick, quit } from "carina";
import { type Screen, show, showing, translate } from "./frame";
import { client, receive } from "./messages";

const screen: Screen = {
  root: gui.load("hud.layout"),
  problem: gui.widget("hud/problem"),
  back: () => gui.push(menu),
  focus: () => gui.blur(),
};

const menu = gui.load("menu.layout");

export function resume() {
  menu.visible = false;
}

export function leave() {
  resume();
  client.leaveRoom();
}

export function quitGame() {
  quit();
}

function refresh() {
  gui.widget("hud/side/mission/goal").text = locale.text(`mission.${client.goal}`, client.goalCount);
  client.tools.forEach((tool, i) => {
    const slot = gui.widget(`hud/foot/tools/${tool.name}`);
    const held = i === client.curTool;
    const locked = client.gameGrade < tool.grade;
    slot.properties = { BorderColour: held ? "FFF2B93F" : "26FFFFFF", WindowColour: held ? "E65A4212" : "C4101626" };
    slot.alpha = locked ? 0.65 : 1;
    gui.widget(`${slot.path}/key`).text = locked ? locale.text("level", tool.grade) : `${i + 1}`;
  });
}

translate(refresh);
receive("character", refresh);

const mostListed = 8;

receive("players", (names) => {
  const more = names.length > mostListed ? [`+${names.length - mostListed}`] : [];
  gui.widget("hud/side/players").visible = names.length > 1;
  gui.widget("hud/side/players/names").text = [...names.slice(0, mostListed), ...more].join("\n");
});

const line = gui.widget("hud/chat/line");
line.on("focused", () => line.bind("placeholder", "@chat.hint"));
line.on("blurred", () => line.bind("placeholder", "@hud.chat"));

receive("entered", (stage) => {
  if (stage === "arena") show(screen);
});

onTick(() => {
  if (showing(screen) && input.pressed("chat")) line.focus();
});
