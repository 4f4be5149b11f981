import { Behaviour } from "carina";

export default class Spin extends Behaviour {
  props = { speed: 1 };

  tick(dt: number): void {
    this.node.rotate([0, 1, 0], this.props.speed * dt);
  }
}
