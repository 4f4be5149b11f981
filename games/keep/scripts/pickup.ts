// A coin, a potion or an ember, which the hero takes by touching it.
import { audio, Behaviour, type ColorLike, particles } from "carina";
import { at, EMBERS, hero, quest, ROOT } from "./level";
import { checkpoint } from "./menus";

const HEALING = 40;
const GLITTER: Record<string, ColorLike> = { coin: "#ffd040", potion: "#ff4070", ember: "#ff8020" };

export default class Pickup extends Behaviour {
  props = { kind: "coin" };

  signal(name: string, other: unknown): void {
    if (name !== "enter" || other !== hero() || quest().phase !== "playing" || !this.give()) return;
    const { kind } = this.props;
    const place = this.node.worldPosition.add([0, 0.9, 0]);
    audio.playAt(`sounds:${kind}.wav`, place, { radius: 3 });
    particles.play("glitter", place, { tint: GLITTER[kind], size: kind === "ember" ? 2 : 1 });
    this.node.destroy();
  }

  /** Says whether the hero has a use for it. */
  private give(): boolean {
    const progress = quest();
    const fighter = hero().Fighter;
    switch (this.props.kind) {
      case "potion":
        if (fighter.hp === fighter.maxHP) return false;
        fighter.hp = Math.min(fighter.hp + HEALING, fighter.maxHP);
        break;
      case "ember":
        progress.embers++;
        if (progress.embers === EMBERS) at(`${ROOT}/portcullis`).Script.call("open");
        checkpoint();
        break;
      default:
        progress.coins++;
    }
    return true;
  }
}
