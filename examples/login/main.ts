// A login in two languages, and then a HUD that follows the player with no code.
// Edit a layout or a text while it runs.
import { component, create, destroy, type EditBox, gui, input, locale, lookup, onTick, time } from "carina";

component("Hero", { title: "", hp: 100, maxHP: 100 });

create("MayaCamera", "/game/camera", { position: [0, 4, 9] }).lookAt([0, 0.5, 0]);
create("Light", "/game/sun", { kind: "directional" });
create("Shape", "/game/ground", { shape: "box", size: [40, 0.2, 40], position: [0, -0.1, 0], color: [0.15, 0.25, 0.18] });

locale.language = locale.systemLanguage || "en";
gui.push("login.layout");

// The layouts' Event elements name the three functions that are exported.

export function switchLanguage() {
  locale.language = locale.language.startsWith("zh") ? "en" : "zh";
}

export async function logIn() {
  const name = gui.widget<EditBox>("login/form/name");
  const password = gui.widget<EditBox>("login/form/password");
  // A recording holds only whether there was a password. A server would check it.
  if (name.text.trim() === "" || password.text === "") {
    await gui.message(locale.text("login.incomplete"), { buttons: [locale.text("ok")] });
    (name.text.trim() === "" ? name : password).focus();
    return;
  }
  password.text = "";
  create("Shape", "/game/player", { shape: "sphere", color: [1, 0.7, 0.2] }).add("Hero", { title: name.text });
  gui.push("hud.layout");
}

export async function logOut() {
  const answer = await gui.message(locale.text("hud.sure"), { buttons: [locale.text("yes"), locale.text("no")] });
  if (answer !== 0 || !lookup("/game/player")) return;
  destroy("/game/player");
  gui.pop();
}

onTick((dt) => {
  const player = lookup("/game/player");
  if (!player?.Hero) return;
  const hero = player.Hero;
  player.position = [3 * Math.sin(time.tick / 90), 0.5, 3 * Math.cos(time.tick / 90)];
  hero.hp = Math.min(hero.hp + 2 * dt, hero.maxHP);
  if (input.pressed("hurt")) hero.hp = Math.max(hero.hp - 20, 0);
  if (input.pressed("leave")) logOut();
});
