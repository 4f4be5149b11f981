// What shows during play. Bindings in gui/hud.layout keep it up to date.
import { type Action, gui, input, type Node, type Widget } from "carina";
import { at } from "./level";

export function showHUD(visible: boolean): void {
  at<Widget>("/gui/hud").visible = visible;
  const key = (action: Action): string => input.prompt(action);
  at<Widget>("/gui/hud/help").text = `${key("attack")}: attack      ${key("jump")}: jump      ${key("roll")}: roll      ${key("pause")}: pause`;
}

/** Shows a few words for a moment. */
export function announce(text: string): void {
  const notice = at<Widget>("/gui/hud/notice");
  notice.text = text;
  notice.alpha = 1;
  notice.tween({ alpha: 0 }, 1, { delay: 1.5 });
}

/** Puts a bar over a guard. It follows the path, so it serves after a load and in the next game too. */
export function showHealthOf(guard: Node): void {
  const plate = gui.load("plate.layout", `hud/plates/${guard.parent?.name}`);
  plate.follow = guard.path;
  plate.followOffset = [0, 2.05 * guard.scale.y, 0];
}
