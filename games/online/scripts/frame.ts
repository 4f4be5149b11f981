// What all screens share: the skin, the language, the way back, and the showing of
// waits, refusals and lost connections.
import { gui, input, locale, lookup, onTick, prefs, type Widget } from "carina";
import { client, path, receive } from "./messages";

export interface Screen {
  root: Widget;
  /** The label that tells why a request was refused. */
  problem: Widget;
  /** What Escape does. */
  back(): void;
  /** Gives the keyboard to where the player begins, or mends what a code refused. */
  focus(code?: string): void;
}

gui.loadSkin("online.scheme");
gui.theme = "Online";
gui.designSize = [1120, 630];
locale.language = prefs.get("language", locale.systemLanguage.startsWith("zh") ? "zh" : "en");

gui.load("silence.layout");
const busy = gui.load("busy.layout");
const notice = gui.load("notice.layout");
let current: Screen | undefined;

export function show(screen: Screen) {
  while (gui.screen) gui.pop();
  current = screen;
  screen.problem.visible = false;
  gui.push(screen.root);
  screen.focus();
}

export function showing(screen: Screen) {
  return current === screen;
}

/** Tells the player of a code. The text is bound, and so follows the language. */
export function complain(code: string) {
  if (!current) return;
  current.problem.bind("text", `@error.${code} ${path}.retryAfter`);
  current.problem.visible = true;
  current.focus(code);
}

export function switchLanguage() {
  locale.language = locale.language === "zh" ? "en" : "zh";
  prefs.set("language", locale.language);
}

/** Calls a function now, and again whenever the language changes. */
export function translate(relabel: () => void) {
  lookup("/sys/servers/locale")?.on("changed", relabel);
  relabel();
}

export function back() {
  if (gui.widget("busy/cancel").showing) cancel();
  else if (!client.busy) current?.back();
}

export function cancel() {
  client.hangUp();
}

export function closeNotice() {
  notice.visible = false;
}

notice.on("hidden", () => current?.focus());

// Most answers come at once, and a sign that flashed for them would only distract.
const patience = 250;
let timer = 0;

receive("waiting", (what) => {
  clearTimeout(timer);
  if (what === "") {
    busy.visible = false;
    return;
  }
  if (current) current.problem.visible = false;
  gui.widget("busy/text").bind("text", `@busy.${what}`);
  gui.widget("busy/cancel").visible = what !== "asking";
  timer = setTimeout(() => { busy.visible = true; }, patience);
});

receive("answered", (request, code) => {
  if (code !== "ok" && request !== "say") complain(code);
});

receive("lost", (cause) => {
  gui.widget("notice/body/text").bind("text", `@lost.${cause} ${path}.address`);
  gui.push(notice);
});

onTick(() => {
  if (input.pressed("language")) switchLanguage();
  if (input.pressed("back")) back();
});
