// The race: the countdown, the gates, the crates, and getting back on the road.
import { audio, input, physics, prefs, query, setting } from "carina";
import { autopilot } from "./autopilot";
import { car, park, ROAD_DRAG } from "./car";
import { gates, knock, START, setUpProps, showGate } from "./course";
import { beside, facing, HALF_WIDTH, LAKE, nearest, terrain } from "./road";
import { NEW_RACE, race, result } from "./state";

const GRASS_DRAG = 0.009;
const PATIENCE = 2; // seconds for which a car may be stuck
const demo = setting("autopilot", false);

export function restart(): void {
  Object.assign(race, NEW_RACE, { place: START - 2 });
  park(race.place);
  setUpProps();
  showGate(0);
}

for (const [i, { node }] of gates.entries()) {
  node.on("enter", (other) => {
    if (other !== car || race.gate !== i) return;
    race.gate++;
    race.gateTime = race.clock;
    race.finished = race.gate === gates.length;
    showGate(race.gate);
    audio.play(race.finished ? "art:finish.wav" : "art:gate.wav");
    if (race.finished && !demo && result() < prefs.get("best", 1e9)) prefs.set("best", result());
  });
}

function drive(): void {
  const self = demo || race.finished;
  const { throttle, steer } = self ? autopilot() : { throttle: input.axis("brake", "accelerate"), steer: input.axis("left", "right") };
  const waiting = race.clock < 0;
  car.throttle = waiting ? Math.max(throttle, 0) : throttle;
  car.steer = steer;
  car.brake = waiting ? 1 : 0;
  car.handbrake = waiting || (!self && input.held("handbrake"));
}

/** Follows the car along the road, though never past a gate that it has missed. */
function track(dt: number): void {
  const { x, y, z } = car.position;
  const { place, distance } = nearest(x, z, Math.max(race.place - 8, 0), race.place + 8);
  const limit = race.finished ? Infinity : gates[race.gate].place;
  race.place = Math.min(place, limit);
  car.drag = distance > HALF_WIDTH + 1.5 && car.grounded ? GRASS_DRAG : ROAD_DRAG;

  const slow = car.velocity.length() < 2;
  const overturned = slow && car.rotation.rotate([0, 1, 0]).y < 0.5;
  const beached = slow && race.clock > 0 && car.throttle !== 0 && Math.abs(car.speed) < 0.5;
  race.stuck = overturned || beached || y < LAKE ? race.stuck + dt : 0;
  if (race.stuck > PATIENCE || (input.pressed("recover") && race.clock > 0)) recover(Math.min(race.place, limit - 3));
}

/** Puts the car back at the last place where nothing is in the way. */
function recover(from: number): void {
  const blocked = (place: number) =>
    physics.overlap({ size: [2.4, 1.5, 9], position: beside(place, 0, 0.8), rotation: facing(place) }).some((it) => it !== car && it !== terrain);
  race.place = from;
  while (race.place > 0 && blocked(race.place)) race.place--;
  race.stuck = 0;
  park(race.place);
}

function countCrates(): void {
  for (const crate of query("Crate")) {
    if (crate.RigidBody.asleep || crate.position.distance(crate.Crate.home) < 0.5) continue;
    crate.remove("Crate");
    knock(crate);
    if (race.finished) continue;
    race.crates++;
    race.crateTime = race.clock;
  }
}

export function play(dt: number): void {
  if (input.pressed("restart")) restart();
  const before = race.clock;
  if (!race.finished) race.clock += dt;
  if (before < 0 && (before === NEW_RACE.clock || Math.floor(race.clock) > Math.floor(before))) audio.play("art:beep.wav", { pitch: race.clock < 0 ? 1 : 2 });
  drive();
  track(dt);
  if (Math.round(race.clock / dt) % 4 === 0) countCrates();
}
