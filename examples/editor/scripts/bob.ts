import { Behaviour, time } from "carina";

/** Rocks an object on the water. */
export default class Bob extends Behaviour {
  props = { height: 0.08, speed: 1.5 };

  tick(dt: number): void {
    const { height, speed } = this.props;
    this.node.position.y += height * speed * Math.cos(speed * time.tick * dt) * dt;
  }
}
