// A chat room. Run it twice, and press Host in one window and Join in the other.
import { create, lookup, network, onFrame, setting } from "carina";

network.define("Hello", "server", { name: "string(16)" });
network.define("Say", "server", { text: "string(200)" });
network.define("Line", "client", { name: "string(16)", text: "string(300)" });

// The server. It knows who sent each message, so nobody can speak as another.
const names = new Map<number, string>();
network.on("Hello", (from, { name }) => {
  if (names.has(from)) return network.kick(from, "one hello is enough");
  names.set(from, name.trim() || `Player ${from}`);
  network.broadcast("Line", { text: `${names.get(from)} has joined.` });
});
network.on("Say", (from, { text }) => {
  if (names.has(from)) network.broadcast("Line", { name: names.get(from), text });
});
network.on("left", (player, reason) => {
  if (names.has(player)) network.broadcast("Line", { text: `${names.get(player)} has left (${reason.cause}).` });
  names.delete(player);
});

// A player's side, which the host has too.
lookup("/sys/servers/gfx").setClearColor(0.03, 0.035, 0.05, 1);
create("Column", "/gui/room", { area: [16, 16, "100%-16", "100%-16"] });
create("Row", "/gui/room/top");
const name = create("EditBox", "/gui/room/top/name", { text: setting("name", "Ada"), maxLength: 16, stretch: 1 });
const address = create("EditBox", "/gui/room/top/address", { text: setting("address", "127.0.0.1:7777"), stretch: 1 });
const host = create("Button", "/gui/room/top/host", { text: "Host" });
const join = create("Button", "/gui/room/top/join", { text: "Join" });
const leave = create("Button", "/gui/room/top/leave", { text: "Leave" });
const log = create("TextArea", "/gui/room/log", { readOnly: true, maxLines: 500, stretch: 1 });
const line = create("EditBox", "/gui/room/line", { placeholder: "Say something", maxLength: 200 });
const status = create("Label", "/gui/room/status");

function show(who: string, text: string) {
  console.log(who ? `${who}: ${text}` : text);
  log.appendLine(who ? `${who}: ` : text, who ? [0.55, 0.74, 1] : [1, 0.8, 0.35]);
  if (who) log.append(text);
  log.scrollToEnd();
}

function start(hosting: boolean) {
  try {
    if (hosting) network.listen(address.text, { play: true });
    else network.connect(address.text);
    network.send("Hello", { name: name.text }); // it waits for the connection
    line.focus();
  } catch (error) {
    show("", (error as Error).message);
  }
}

network.on("Line", (_, message) => show(message.name, message.text));
network.on("disconnected", (reason) => show("", `Disconnected (${reason.cause}). ${reason.text}`));
host.on("clicked", () => start(true));
join.on("clicked", () => start(false));
leave.on("clicked", () => network.disconnect());
line.on("accepted", (text: string) => {
  if (text) network.send("Say", { text });
  line.text = "";
});

onFrame(() => {
  const { state } = network;
  name.enabled = address.enabled = host.enabled = join.enabled = state === "offline";
  leave.enabled = line.enabled = state !== "offline";
  if (state === "listening") status.text = `Hosting ${network.players.length} on ${network.address}`;
  else if (state === "connected") status.text = `Connected, ${Math.round(network.stats().rtt * 1000)} ms there and back`;
  else status.text = { offline: "Offline", connecting: "Connecting...", reconnecting: "Reconnecting..." }[state];
});

// --set start=host or --set start=join presses the button.
const first = setting("start", "");
if (first) start(first === "host");
