// What the hero and the guards share: the sights and sounds of combat.go's signals.
import { audio, Behaviour, type Model, particles, type Vec3 } from "carina";

const LAKE = -2;

export default abstract class Fighter extends Behaviour<Model> {
  /** The layer of anims/fighter.toml that its attack plays on. */
  protected abstract readonly layer: string;
  /** The sound of a blow on it. */
  protected abstract readonly cry: string;

  /** It has fallen into the lake. */
  protected abstract sink(): void;

  tick(_dt: number): void {
    const { x, y, z } = this.node.worldPosition;
    if (y > LAKE - 0.6 || this.node.Fighter.hp === 0) return;
    particles.play("splash", [x, LAKE, z]);
    this.sound("splash");
    this.sink();
  }

  signal(name: string, ...args: unknown[]): void {
    const { node } = this;
    switch (name) {
      case "event":
        if (args[0] === "step") this.sound("step", 0.25);
        break;
      case "swung":
        node.oneShot("Attack", { layer: this.layer, fade: 0.05, speed: this.attackSpeed() });
        break;
      case "struck":
        this.sound(node.Fighter.quake ? "slam" : "swing");
        if (node.Fighter.quake) particles.play("quake", node.worldPosition);
        break;
      case "reeled":
        node.oneShot("Hurt", { layer: this.layer, fade: 0.04 });
        break;
      case "wounded":
        particles.play("clash", this.chest());
        this.sound(this.cry);
        node.tint = "#ff9a80";
        node.tween({ tint: "#ffffff" }, 0.3);
        break;
      case "died":
        node.stop({ layer: this.layer });
        node.play("Fall", { fade: 0.08 });
        node.remove("Presence");
        break;
    }
  }

  protected attackSpeed(): number {
    return 1;
  }

  protected chest(): Vec3 {
    return this.node.worldPosition.add([0, 1.1 * this.node.scale.y, 0]);
  }

  protected sound(name: string, volume = 1): void {
    audio.playAt(`sounds:${name}.wav`, this.node, { volume, radius: 3, pitchVariation: 0.1 });
  }
}
