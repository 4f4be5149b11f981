import { gui, locale, lookup, type ProgressBar } from "carina";
import { expect, pointAt, tap, tapControl, test, ticks, typeText } from "carina:test";

async function click(path: string) {
  const { x, y, width, height } = gui.widget(path).windowRect;
  pointAt([x + width / 2, y + height / 2]);
  await tapControl("mouse:left");
  await ticks();
}

test("the form speaks Chinese, and asks for what is missing", async () => {
  locale.language = "en";
  await click("login/form/buttons/language");
  expect(gui.widget("login").text).toBe("游戏登录");
  await click("login/form/buttons/enter");
  expect(gui.widget("message/body/text").text).toBe("请输入用户名和密码，内容不限。");
  await tapControl("escape");
  await ticks();
  expect(gui.focus?.path).toBe("/gui/login/form/name");
});

test("the HUD follows the player from login to logout", async () => {
  typeText("小明");
  await tapControl("tab");
  typeText("secret");
  await tapControl("enter");
  await ticks(2);
  expect(gui.widget("hud/plate/name").text).toBe("小明");
  expect(gui.widget("hud/plate").showing).toBe(true);
  await tap("hurt");
  expect(gui.widget<ProgressBar>("hud/status/health").value).toBeNear(80, 0.2);

  await click("hud/leave");
  await tapControl("pad:a");
  await ticks();
  expect(lookup("/game/player")).toBe(null);
  expect(gui.screen?.path).toBe("/gui/login");
});
