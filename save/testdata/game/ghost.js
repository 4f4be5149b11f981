// @ts-nocheck
import { Behaviour, component, create } from "carina";

// A process that loads a save has not run this yet.
component("Haunt", { chill: 1 });
create("Node", "/game/crypt");

export default class Ghost extends Behaviour {
  start() {
    this.node.add("Haunt");
    this.state.visits = [];
  }
  tick() {
    this.node.Haunt.chill += 1;
    this.state.visits[0] = Math.random();
  }
}
