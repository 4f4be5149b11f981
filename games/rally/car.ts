// The car, with its dust and its noise.
import { audio, clamp, create, lerp, particles } from "carina";
import { beside, facing } from "./road";
import { race } from "./state";

export const ROAD_DRAG = 0.0008;

export const car = create("Vehicle", "/game/car", {
  power: 190_000,
  topSpeed: 44,
  lean: 0.6,
  RigidBody: { mass: 1200 },
  Collider: { size: [1.8, 0.55, 3.8], center: [0, 0.08, 0], friction: 0.15 },
});
create("Model", "/game/car/body", { source: "art:car.glb" });
create("Collider", "/game/car/cabin", { size: [1.2, 0.45, 1.6], position: [0, 0.57, -0.45], density: 20 });

const lamps = [-1, 1].map((side) => create("Shape", `/game/car/lamp${side}`, { size: [0.34, 0.12, 0.05], position: [0.5 * side, 0.12, -1.95], unlit: true }));

const corners = [0, 1, 2, 3].map((i) => {
  const [x, z] = [i % 2 ? -0.86 : 0.86, i < 2 ? 1.25 : -1.22];
  const wheel = create("Wheel", `/game/car/wheel${i}`, {
    position: [x, -0.36, z],
    radius: 0.38,
    travel: 0.2,
    frequency: 1.3,
    grip: i < 2 ? 1.3 : 1.35,
    Model: { source: "art:wheel.glb" },
  });
  const dust = create("Emitter", `/game/car/dust${i}`, {
    position: [x, -0.6, z - 0.4],
    texture: "puff",
    randomFrame: true,
    lifetime: 1.1,
    lifetimeVariation: 0.4,
    velocity: [0, 1.8, -1],
    spread: 0.8,
    inherit: 0.6,
    drag: 2,
    size: 0.7,
    endSize: 3,
    rollVariation: 3,
    color: "#f0dcb8a0",
    lit: true,
  });
  return { wheel, dust };
});

const engine = create("Sound", "/game/car/engine", { source: "art:engine.wav", loop: true, playing: true });
const gravel = create("Sound", "/game/car/gravel", { source: "art:skid.wav", loop: true, playing: true, volume: 0 });

function thud(strength: number): void {
  audio.play("art:thud.wav", { volume: 0.55 * clamp(strength, 0.2, 1), pitchVariation: 0.15 });
}

car.on("hit", (other, impulse, point, normal) => {
  if (other.has("RigidBody") || impulse < 800) return;
  thud(impulse / 8000);
  if (impulse > 3000) particles.play("sparks", point, { direction: normal, duration: 0.1 });
});

/** Stands the car on the road. */
export function park(place: number): void {
  car.rotation = facing(place);
  car.teleport(beside(place, 0, 0.8));
  car.velocity = [0, 0, 0];
  car.angularVelocity = [0, 0, 0];
}

/** Turns what the vehicle reports into dust, lamps and sound. */
export function dress(dt: number): void {
  const speed = Math.abs(car.speed);
  const landed = car.grounded && race.flight > 0.35;
  let skid = 0;
  for (const [i, { wheel, dust }] of corners.entries()) {
    dust.rate = wheel.grounded ? Math.min((i < 2 ? 0 : 1.2 * speed) + 8 * wheel.slip, 50) : 0;
    skid += wheel.slip;
    if (landed) dust.burst(8);
  }
  if (landed) thud(0.6 * race.flight);
  race.flight = car.grounded ? 0 : race.flight + dt;

  engine.pitch = Math.max(car.rpm / 3600, 0.25);
  engine.volume = lerp(engine.volume, 0.15 + 0.17 * Math.abs(car.throttle), 10 * dt);
  gravel.volume = lerp(gravel.volume, car.grounded ? Math.min(0.005 * speed + 0.04 * skid, 0.7) : 0, 12 * dt);
  for (const lamp of lamps) lamp.color = car.handbrake || car.brake > 0 || car.throttle < 0 ? "#ff3a24" : "#7d1512";
}
