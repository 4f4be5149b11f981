// Choosing a character, and creating one.
import { type CheckBox, type EditBox, gui, type ListBox, locale } from "carina";
import { type Screen, show, showing, translate } from "./frame";
import { type Character, client, receive } from "./messages";

const choosing: Screen = {
  root: gui.load("characters.layout"),
  problem: gui.widget("characters/card/problem"),
  back: () => client.logOut(),
  focus: () => list.focus(),
};

const creating: Screen = {
  root: gui.load("create.layout"),
  problem: gui.widget("create/card/problem"),
  back: () => (characters.length > 0 ? startChoosing() : client.logOut()),
  focus: () => nickname.focus().selectAll(),
};

const list = gui.widget<ListBox>("characters/card/list");
const nickname = gui.widget<EditBox>("create/card/nickname/box");
const female = gui.widget<CheckBox>("create/card/figure/choices/female");
let characters: Character[] = [];

function fill() {
  list.columns = [
    locale.text("create.nickname"),
    { text: locale.text("characters.level"), width: 70, align: "right" },
    { text: locale.text("characters.cash"), width: 80, align: "right" },
  ];
  list.items = characters.map((c) => ({ text: c.nickname, cells: [c.gameGrade, c.cash], value: c.characterID }));
  gui.widget("characters/card/more/new").enabled = characters.length < client.maxCharacters;
}

function startChoosing() {
  list.value = client.characterID;
  if (list.selected < 0) list.selected = 0;
  show(choosing);
  preview();
}

export function preview() {
  const chosen = characters[list.selected];
  if (chosen && showing(choosing)) client.showFigure(chosen.figure);
}

export function play() {
  const chosen = characters[list.selected];
  if (chosen) client.selectCharacter(chosen.characterID);
}

export function startCreating() {
  nickname.text = "";
  show(creating);
  previewFigure();
}

export function previewFigure() {
  if (showing(creating)) client.showFigure(Number(female.checked));
}

export function create() {
  client.createCharacter(nickname.text, Number(female.checked));
}

translate(fill);

receive("characters", (all) => {
  characters = all;
  fill();
});

receive("character", (info) => {
  characters = characters.map((c) => (c.characterID === info.characterID ? info : c));
  fill();
});

receive("entered", (stage) => {
  if (stage !== "characters") client.hideFigure();
  else if (client.suiModel) startChoosing();
  else startCreating();
});

receive("answered", (request, code) => {
  if (request === "createCharacter" && code === "ok") startChoosing();
});
