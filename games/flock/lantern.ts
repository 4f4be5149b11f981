// The lantern that the player steers, the trail that it leaves, and the camera.
import { clamp, component, create, input, lerp, onTick, type Vec3 } from "carina";

declare module "carina" {
  interface Components {
    Pilot: { heading: number; climb: number; alarm: number; view: Vec3 };
  }
}

const SPEED = 16; // metres a second
const LINK = 15; // metres between the trail's points
const DRIFT = 0.22; // radians a second that it turns when left alone

component("Pilot", { heading: 0, climb: 0, alarm: 0, view: [0, 0, 0] });

/** A chain that the lantern drags. Its points are nodes, so saves hold them. */
export const trail = Array.from({ length: 12 }, (_, i) => {
  const radius = SPEED / DRIFT;
  const angle = (-i * LINK) / radius;
  const position = [radius * (1 - Math.cos(angle)), 9 * Math.sin(0.7 * i), radius * Math.sin(angle)] as const;
  return create("Node", `/game/trail/${i}`, { position });
});

export const lantern = create("Shape", "/game/lantern", { shape: "sphere", size: 2, color: "#fff3c4", unlit: true }).add("Pilot");
const camera = create("Camera", "/game/camera");

function steer(dt: number): void {
  const { Pilot: pilot, position } = lantern;
  pilot.heading += (DRIFT + 1.1 * input.axis("right", "left")) * dt;
  pilot.climb = lerp(pilot.climb, 0.7 * input.axis("down", "up") + 0.3 * Math.sin(3 * pilot.heading), 2 * dt);
  pilot.alarm = input.held("scatter") ? 1 : Math.max(pilot.alarm - dt, 0);
  position.x += Math.sin(pilot.heading) * SPEED * dt;
  position.z += Math.cos(pilot.heading) * SPEED * dt;
  position.y = clamp(position.y + pilot.climb * SPEED * dt, -80, 80);
}

function drag(): void {
  trail[0].position = lantern.position;
  for (let i = 1; i < trail.length; i++) {
    const ahead = trail[i - 1].position;
    const gap = trail[i].position.sub(ahead);
    if (gap.length() > LINK) trail[i].position = ahead.add(gap.normalize().scale(LINK));
  }
}

/** Watches from ahead and outside the turn, with the whole flock behind the lantern. */
function watch(blend: number): void {
  const { Pilot: pilot, position } = lantern;
  const side = pilot.heading + 0.95;
  pilot.view = pilot.view.lerp([74 * Math.sin(side), 44, 74 * Math.cos(side)], blend);
  camera.position = position.add(pilot.view);
  camera.lookAt(trail[6].position);
}

watch(1);
onTick((dt) => {
  steer(dt);
  drag();
  watch(dt);
});
