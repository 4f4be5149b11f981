// The basket speeds up and slows down as the player steers it.
import { Behaviour, input } from "carina";

export default class Basket extends Behaviour {
  props = {
    topSpeed: 8, // metres a second
    rim: 6, // metres from the centre
  };
  state = { speed: 0 };

  tick(dt: number): void {
    const { position } = this.node;
    const { topSpeed, rim } = this.props;
    this.state.speed += (topSpeed * input.axis("left", "right") - this.state.speed) * 8 * dt;
    position.x = Math.min(Math.max(position.x + this.state.speed * dt, -rim), rim);
  }

  /** Swells for a moment. */
  swallow(): void {
    this.node.scale = [1.2, 1, 1.2];
    this.cancel("shrink");
    this.after(0.15, "shrink");
  }

  shrink(): void {
    this.node.scale = [1, 1, 1];
  }
}
