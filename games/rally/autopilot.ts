// A careful driver, for the lap of honour and for the test.
import { clamp, wrap } from "carina";
import { car } from "./car";
import { beside, headingAt, line, spacing } from "./road";
import { race } from "./state";

const CORNERING = 8; // metres a second squared
const BRAKING = 7;

const turnOf = (radians: number) => wrap(radians, -Math.PI, Math.PI);

/** The speed at each place from which every later bend can still be taken. */
const limits = line.map((_, place) => Math.sqrt((CORNERING * 4 * spacing) / (Math.abs(turnOf(headingAt(place + 2) - headingAt(place - 2))) + 0.01)));
for (let i = 2 * line.length; i > 0; i--) {
  const [before, after] = [(i - 1) % line.length, i % line.length];
  limits[before] = Math.min(limits[before], 28, Math.sqrt(limits[after] ** 2 + 2 * BRAKING * spacing));
}

export function autopilot(): { throttle: number; steer: number } {
  const way = beside(race.place + 2 + Math.round(Math.abs(car.speed) / 10)).sub(car.position);
  const turn = turnOf(Math.atan2(way.x, way.z) - Math.atan2(car.forward.x, car.forward.z));
  return { throttle: clamp(0.5 * (limits[(race.place + 1) % line.length] - car.speed), -1, 1), steer: clamp(-3 * turn, -1, 1) };
}
