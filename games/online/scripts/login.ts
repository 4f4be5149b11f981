// Login and registration.
import { type EditBox, gui } from "carina";
import { complain, type Screen, show } from "./frame";
import { client, receive } from "./messages";

const root = gui.load("login.layout");
const name = gui.widget<EditBox>("login/card/name/box");
const password = gui.widget<EditBox>("login/card/password/box");
const repeat = gui.widget<EditBox>("login/card/repeat/box");
let registering = false;

const screen: Screen = {
  root,
  problem: gui.widget("login/card/problem"),
  back() {
    if (registering) switchForm();
  },
  focus(code) {
    const box = code === "mismatch" ? repeat : code?.includes("name") || name.text === "" ? name : password;
    box.focus().selectAll();
  },
};

export function showLogin(register = false) {
  registering = register;
  const form = register ? "register" : "login";
  gui.widget("login/card/heading").bind("text", `@${form}.title`);
  gui.widget("login/card/submit").bind("text", `@${form}.submit`);
  gui.widget("login/card/switch").bind("text", `@${form}.switch`);
  gui.widget("login/card/repeat").visible = register;
  name.bind("placeholder", `@${form}.nameHint`);
  password.bind("placeholder", `@${form}.passwordHint`);
  password.text = repeat.text = "";
  show(screen);
}

export function switchForm() {
  showLogin(!registering);
}

/** Enter in a box goes on to the next one while that is empty. */
export function submit(from: unknown) {
  if (from === name && password.text === "") password.focus();
  else if (from === password && registering && repeat.text === "") repeat.focus();
  else if (!registering) client.logIn(name.text, password.text);
  else if (repeat.text === password.text) client.register(name.text, password.text);
  else complain("mismatch");
}

receive("entered", (stage) => {
  if (stage === "login") showLogin();
  else password.text = repeat.text = "";
});
