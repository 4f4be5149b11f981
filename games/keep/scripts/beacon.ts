// The goal. It takes fire when the hero comes with the embers, once its keeper has fallen.
import { Behaviour, type Effect, type Node, particles, type Sound } from "carina";
import { at, EMBERS, hero, quest } from "./level";

const NEAR = 2.6; // metres

export default class Beacon extends Behaviour {
  props = { keeper: null as Node | null };

  tick(): void {
    const { node } = this;
    const { keeper } = this.props;
    const { phase, embers } = quest();
    const guarded = keeper?.alive && keeper.Fighter.hp > 0;
    if (phase !== "playing" || embers < EMBERS || guarded || hero().position.distance(node.worldPosition) > NEAR) return;

    const fire = at<Effect & Sound>(`${node.path}/fire`);
    fire.Effect.stopped = false;
    fire.Sound.play();
    fire.tween({ Flicker: { mean: 50 } }, 1);
    particles.play("glitter", fire.worldPosition, { size: 4 });
    hero().Script.call("triumph");
  }
}
