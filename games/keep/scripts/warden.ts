// The last guard, whose fall frees the beacon.
import Guard from "./guard";
import { quest } from "./level";
import { playMusic } from "./sound";

export default class Warden extends Guard {
  props = { loot: "" };

  resume(): void {
    super.resume();
    this.score();
  }

  signal(name: string, ...args: unknown[]): void {
    super.signal(name, ...args);
    if (name === "died") quest().goal = "Light the beacon";
    if (name === "see" || name === "forgot" || name === "died") this.score();
  }

  private score(): void {
    if (quest().phase === "playing") playMusic(this.node.Fighter.engaged ? "warden" : "dusk");
  }
}
