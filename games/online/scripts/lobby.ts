// The lobby's rooms.
import { type EditBox, gui, type ListBox, locale } from "carina";
import { type Screen, show, translate } from "./frame";
import { client, type Room, receive } from "./messages";

const screen: Screen = {
  root: gui.load("lobby.layout"),
  problem: gui.widget("lobby/page/cards/rooms/problem"),
  back: () => client.leaveLobby(),
  focus: (code) => (code === "bad_room_name" || rooms.length === 0 ? name : list).focus(),
};

const list = gui.widget<ListBox>("lobby/page/cards/rooms/list");
const name = gui.widget<EditBox>("lobby/page/cards/rooms/new/name");
let rooms: Room[] = [];

function fill() {
  list.items = rooms.map((room) => ({
    text: room.name,
    cells: [room.server, `${room.players} / ${room.capacity}`],
    value: room.roomID,
    disabled: room.players >= room.capacity,
  }));
  if (list.selected < 0) list.selected = rooms.findIndex((room) => room.players < room.capacity);
  gui.widget("lobby/page/cards/rooms/list/empty").visible = rooms.length === 0;
  refresh();
}

export function refresh() {
  gui.widget("lobby/page/cards/rooms/buttons/join").enabled = list.selected >= 0 && !client.busy;
}

export function join() {
  const room = rooms[list.selected];
  if (room) client.joinRoom(room.roomID);
}

export function open() {
  client.createRoom(name.text.trim() || locale.text("lobby.unnamed", { name: client.nickname }));
}

translate(() => {
  list.columns = [
    locale.text("lobby.room"),
    { text: locale.text("lobby.server"), width: "28%" },
    { text: locale.text("lobby.players"), width: 96, align: "right" },
  ];
});

receive("waiting", refresh);

receive("rooms", (all) => {
  rooms = all;
  fill();
});

receive("entered", (stage) => {
  if (stage !== "lobby") return;
  name.text = "";
  show(screen);
});
