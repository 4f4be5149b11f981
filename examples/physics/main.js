// A playground of bodies and joints. Drag things with the left button, and shoot with the right.
import { create, destroy, draw, input, lookup, onFrame, onTick, physics, screen } from "carina";
import { build, piece } from "./yard.js";

create("Sky", "/game/sky", { hour: 15, clouds: 0.3, heading: 0.3 });
create("Fog", "/game/haze", { density: 0.002 });
create("MayaCamera", "/game/camera", { position: [3, 6, 12.5], target: [0, 1.7, 0] });
input.bind("camera.look", "mouse:middle");
input.bind("camera.pan", "shift&mouse:middle");
input.bind("camera.zoom", "ctrl&mouse:middle");
build();

let depth = 0;
let shots = 0;

onTick(() => {
  if (input.pressed("reset")) {
    destroy("/game/yard");
    build();
  }
  const { origin, direction } = screen.ray(input.pointer);

  if (input.pressed("shoot")) {
    const name = `shots/${shots++ % 20}`;
    lookup(`/game/yard/${name}`)?.destroy();
    const RigidBody = { mass: 30, velocity: direction.scale(40) };
    piece(name, { shape: "sphere", size: 0.5, color: "#ffffff", metallic: 1, gloss: 0.9, position: origin.add(direction), RigidBody });
  }

  // The hand is a spring of no length, whose far end follows the pointer.
  const hand = lookup("/game/yard/hand");
  const hit = !hand && input.pressed("grab") ? physics.rayCast(origin, direction) : null;
  if (hit?.body.has("RigidBody")) {
    depth = hit.distance;
    create("Joint", "/game/yard/hand", { kind: "distance", body: hit.body, position: hit.point, otherAnchor: hit.point, frequency: 3, dampingRatio: 1 });
  } else if (hand && input.held("grab")) {
    hand.Joint.otherAnchor = origin.add(direction.scale(depth));
  } else {
    hand?.destroy();
  }
});

const service = lookup("/sys/servers/physics");
onFrame(() => {
  if (input.pressed("lines")) {
    service.showShapes = !service.showShapes;
    service.showContacts = service.showShapes;
  }
  draw.text("Left: drag   Right: shoot   Middle, arrows: orbit   R: reset   F4: lines", 12, draw.size.y - 28);
});
