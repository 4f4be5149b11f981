// The game's own components. All that a race remembers is in them, so it can be saved and replayed.
import { component, create, type Vec3 } from "carina";

declare module "carina" {
  interface Components {
    Race: { clock: number; finished: boolean; gate: number; gateTime: number; place: number; crates: number; crateTime: number; stuck: number; flight: number };
    Crate: { home: Vec3 };
  }
}

export const COUNTDOWN = 3;
export const CRATE_BONUS = 0.1; // seconds off for each

/** The clock is negative in the countdown. The two times are those of the last gate and crate;
 * `stuck` and `flight` count seconds. */
export const NEW_RACE = { clock: -COUNTDOWN, finished: false, gate: 0, gateTime: -9, place: 0, crates: 0, crateTime: -9, stuck: 0, flight: 0 };

component("Race", NEW_RACE);
component("Crate", { home: [0, 0, 0] });

export const race = create("Node", "/game/race").add("Race").Race;

/** Returns the time that counts. */
export const result = () => Math.max(race.clock - CRATE_BONUS * race.crates, 0);
