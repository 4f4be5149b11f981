// A knight to walk about with: carina run examples/character
import { create, draw, input, onFrame, onTick, spawn, time } from "carina";

create("Light", "/game/sun", { position: [-4, 7, 5], intensity: 0.8 }).lookAt([0, 0, 0]);
spawn("Shape", { shape: "plane", size: [400, 0, 400], color: "#6c8a58" });
const orb = create("Shape", "/game/orb", { shape: "sphere", size: 0.25, color: "#ffc23c", position: [1.5, 1.2, 0.5] });

// The graph has a blend space, a state machine, an event and a layer.
const knight = create("Model", "/game/knight", { source: "meshes:knight.glb", graph: "anims:knight.toml" });
create("FollowCamera", "/game/camera", { target: knight, distance: 4.7, pitch: 0.26 });
create("Shape", "/game/knight/handslot.r/sword", { size: [0.03, 0.07, 0.8], position: [0, 0, 0.32], color: "#dde4ee" });
knight.aim("head", orb, { limit: 0.9, weight: 0.8 });

let hits = 0;
knight.on("event", (name) => {
  if (name === "hit" && Math.hypot(orb.position.x - knight.position.x, orb.position.z - knight.position.z) < 1.5 && ++hits % 3 === 0) {
    knight.trigger("won");
  }
});

async function greet() {
  knight.setMorph("Smile", 1, 0.2);
  // A second wave cuts the first short, and then ends the smile itself.
  if ((await knight.oneShot("Wave", { layer: "upper", fade: 0.2 })) || knight.layerStatus[1]?.oneShot !== "Wave") knight.setMorph("Smile", 0, 0.4);
}

// The guard's clip carries him; the game only steers.
const guard = create("Model", "/game/guard", { source: "meshes:knight.glb", tint: "#ffb0a0", position: [-3.5, 0, -2], rootMotion: "apply" });
guard.play("March");

let heading = 0;
onTick((dt) => {
  guard.rotate([0, 1, 0], 0.4 * dt);
  orb.position.y = 1.2 + 0.15 * Math.sin(0.03 * time.tick);

  const facing = input.held("face");
  let x = input.axis("left", "right");
  let z = input.axis("forward", "back");
  const pace = knight.state === "Cheer" ? 0 : (input.held("run") && !facing ? 4 : 1.4) / (Math.hypot(x, z) || 1);
  x *= pace;
  z *= pace;
  if (facing || x || z) {
    const wanted = facing ? Math.atan2(orb.position.x - knight.position.x, orb.position.z - knight.position.z) : Math.atan2(x, z);
    heading += Math.atan2(Math.sin(wanted - heading), Math.cos(wanted - heading)) * 12 * dt;
  }
  knight.euler = [0, heading, 0];
  knight.position.x += x * dt;
  knight.position.z += z * dt;
  knight.setParameter("ahead", x * Math.sin(heading) + z * Math.cos(heading));
  knight.setParameter("aside", x * Math.cos(heading) - z * Math.sin(heading));

  if (input.pressed("jump")) knight.trigger("jump");
  if (input.pressed("attack")) knight.oneShot("Attack", { layer: "upper" });
  if (input.pressed("wave")) greet();
  if (input.pressed("touch")) knight.reach("hand.l", orb, { fade: 0.25 });
  if (input.released("touch")) knight.release("hand.l", 0.25);
});

onFrame(() => {
  draw.text(`${knight.state}, ${hits} hits on the orb`, 16, 14, 20, "#ffffff", { outline: 2 });
  draw.text("WASD walk   Shift run   Space jump   F attack   E wave   Q face   R touch", 16, draw.size.y - 30, 16, "#ffffff", { outline: 2 });
});
