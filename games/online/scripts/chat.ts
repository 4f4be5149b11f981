// The chat of the lobby and of a room. A text area never reads markup, so what players
// write is shown as it is.
import { type EditBox, gui, locale, type TextArea } from "carina";
import { client, receive } from "./messages";

const colors = { me: "#f7cf72", other: "#8fc4ff", news: "#a3b0cc", problem: "#ff9088" } as const;

function log() {
  return gui.widget<TextArea>(client.stage === "arena" ? "hud/chat/log" : "lobby/page/cards/chat/log");
}

export function say(line: EditBox) {
  if (line.text.trim() !== "") client.say(line.text);
  line.text = "";
  if (client.stage === "arena") gui.blur();
}

receive("chat", (nickname, text) => {
  log().appendLine(locale.text("chat.from", { name: nickname }), nickname === client.nickname ? colors.me : colors.other);
  log().append(text);
});

receive("defeat", (winner, loser) => {
  if (winner !== client.nickname && loser !== client.nickname) return;
  log().appendLine(locale.text(winner ? "chat.defeat" : "chat.fall", { winner, loser }), colors.news);
});

receive("visit", (name, joined) => {
  log().appendLine(locale.text(joined ? "chat.joined" : "chat.left", { name }), colors.news);
});

receive("answered", (request, code) => {
  if (request === "say" && code !== "ok") log().appendLine(locale.text(`error.${code}`, client.retryAfter), colors.problem);
});

receive("entered", (stage) => {
  if (stage !== "lobby" && stage !== "arena") return;
  log().text = "";
  log().append(locale.text(`chat.${stage}`, { room: client.room }), colors.news);
});
