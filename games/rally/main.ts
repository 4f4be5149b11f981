// Rally: one lap over the hills, against the clock. --set autopilot=true drives it for you.
import { clamp, create, input, lerp, lookup, onFrame, onTick, physics, quit } from "carina";
import "./scenery";
import { car, dress } from "./car";
import { hud } from "./hud";
import { play, restart } from "./rules";

const camera = create("FollowCamera", "/game/camera", { target: car, behind: true, offset: [0, 1.5, 0], distance: 6.5, pitch: 0.2, smoothing: 0.1 });
lookup("/sys/servers/gfx").exposure = 1.25;

restart();
onTick((dt) => {
  play(dt);
  dress(dt);
});

onFrame((dt) => {
  if (input.pressed("quit")) quit();
  if (input.pressed("shapes")) physics.showShapes = !physics.showShapes;
  camera.fov = lerp(camera.fov, 1 + 0.006 * Math.abs(car.speed), clamp(3 * dt, 0, 1));
  hud();
});
