import { gui, network, type TextArea } from "carina";
import { expect, tapControl, test, ticks, typeText } from "carina:test";

test("a host hears itself", async () => {
  gui.widget("room/top/address").text = "127.0.0.1:0";
  gui.widget("room/top/host").emit("clicked");
  await ticks(4);
  expect(network.players).toEqual([1]);
  gui.widget("room/line").focus();
  typeText("hello");
  await tapControl("enter");
  await ticks(4);
  expect(gui.widget<TextArea>("room/log").text).toBe("Ada has joined.\nAda: hello");
});
