// A guard's reactions. Its decisions are in guard.toml.
import { particles, scenes } from "carina";
import Fighter from "./fighter";
import { showHealthOf } from "./hud";
import { hero, ROOT } from "./level";

const BLOW = 0.6; // seconds into its clip

export default class Guard extends Fighter {
  protected readonly layer = "body";
  protected readonly cry = "clash";

  props = { loot: "prefabs/coin.scene.json" };

  start(): void {
    showHealthOf(this.node);
  }

  resume(): void {
    showHealthOf(this.node);
  }

  signal(name: string, ...args: unknown[]): void {
    super.signal(name, ...args);
    const { node } = this;
    switch (name) {
      case "see":
        if (!node.Fighter.engaged) this.alarm();
        break;
      case "forgot":
        node.Fighter.engaged = false;
        break;
      case "wounded":
        node.Senses.remember(hero());
        node.Fighter.engaged = true;
        break;
      case "died":
        node.Fighter.engaged = false;
        node.remove("Brain").remove("Agent").remove("Senses");
        this.after(1.6, "vanish");
        break;
    }
  }

  vanish(): void {
    const position = this.node.worldPosition.clone();
    particles.play("wraith", position, { size: this.node.scale.y });
    if (this.props.loot) scenes.instantiate(this.props.loot, `${ROOT}/pickups/${this.node.parent?.name}`, { position });
    this.node.destroy();
  }

  protected attackSpeed(): number {
    return BLOW / this.node.Fighter.windup;
  }

  protected sink(): void {
    this.node.Fighter.wound(this.node.Fighter.hp);
  }

  private alarm(): void {
    this.node.Fighter.engaged = true;
    this.sound("alert");
    particles.play("alarm", this.chest().add([0, 1.1, 0]));
  }
}
