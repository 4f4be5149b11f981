import { audio, Behaviour, clamp, component, create, input, spawn, time } from "carina";
import { HEIGHT, WIDTH } from "./space.js";

component("Shot", { damage: 1 });

export default class Ship extends Behaviour {
  props = { speed: 150, reload: 0.15 };
  state = { readyAt: 0 };

  /** @param {number} dt */
  tick(dt) {
    const at = this.node.position;
    const step = input.vector("move").scale(this.props.speed * dt);
    at.x = clamp(at.x + step.x, 12, WIDTH - 12);
    at.y = clamp(at.y - step.y, 24, HEIGHT - 12);
    if (input.held("fire") && time.now >= this.state.readyAt) this.fire();
  }

  fire() {
    this.state.readyAt = time.now + this.props.reload;
    const position = this.node.position.add([0, -10, 0]);
    spawn("Sprite", { texture: "textures:shot.png", nearest: true, position, Shot: {}, Motion: { velocity: [0, -320, 0] } });
    audio.play("sounds:shot.wav", { volume: 0.5, pitchVariation: 0.08 });
  }
}

export function launchShip() {
  const look = { texture: "textures:ship.png", frameSize: 24, count: 2, fps: 20, nearest: true, order: 2 };
  create("Flipbook", "/game/ship", { ...look, position: [WIDTH / 2, HEIGHT - 30, 0], Script: { source: "ship.js" } });
}
