// The gate to the upper ward, which the last ember opens.
import { audio, Behaviour } from "carina";
import { quest } from "./level";

export default class Portcullis extends Behaviour {
  open(): void {
    const { node } = this;
    quest().goal = "The gate is open. Defeat the warden";
    node.NavDoor.open = true;
    node.tween({ "position.y": node.position.y + 3.4 }, 2, { ease: "inOutSine" });
    audio.playAt("sounds:gate.wav", node, { radius: 25 });
  }
}
