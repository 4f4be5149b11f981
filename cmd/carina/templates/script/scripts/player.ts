import { Behaviour, clamp, input, query, vec3 } from "carina";

export default class Player extends Behaviour {
  // Defaults, which add("Script", { props }) may override.
  props = { speed: 7, grip: 6, edge: 5 };
  // What saves and reloads keep.
  state = { velocity: vec3(0, 0, 0) };

  tick(dt: number) {
    const { speed, grip, edge } = this.props;
    const { position } = this.node;
    const { velocity } = this.state;

    const steering = vec3(input.axis("left", "right"), 0, input.axis("forward", "back"));
    const pace = speed / Math.max(1, steering.length());
    velocity.x += (steering.x * pace - velocity.x) * grip * dt;
    velocity.z += (steering.z * pace - velocity.z) * grip * dt;
    position.x = clamp(position.x + velocity.x * dt, 0.2 - edge, edge - 0.2);
    position.z = clamp(position.z + velocity.z * dt, 0.2 - edge, edge - 0.2);

    if (query("Hazard").some((hazard) => hazard.position.distance(position) < 1)) this.sendHome();
  }

  sendHome() {
    this.state.velocity = vec3(0, 0, 0);
    this.node.teleport([0, 0.5, 0]);
    this.node.scale = [0.1, 0.1, 0.1];
    this.node.tween({ scale: [1, 1, 1] }, 0.6, { ease: "outElastic" });
  }
}
