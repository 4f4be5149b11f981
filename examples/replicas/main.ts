// The server has a field of grazing boxes, and each player is sent those near its ball.
// Run it with --set start=serve, and then once or more without.
import { component, create, destroy, network, setting, spawn, system, time } from "carina";

// Both ends agree on what is replicated.
network.replicate("Shape");

create("Camera", "/view/camera", { position: [0, 20, 24] }).lookAt([0, 0, 2]);
create("Light", "/view/sun", { kind: "directional" });
create("Shape", "/view/ground", { size: [32, 0.2, 32], position: [0, -0.6, 0], color: [0.2, 0.3, 0.2] });

// These stay on the server.
component("Graze", { speed: 1 });
component("Stroll", { phase: 0 });

function serve(address: string) {
  for (let i = 0; i < 225; i++) {
    const [x, z] = [(i % 15) * 2 - 14, Math.floor(i / 15) * 2 - 14];
    spawn("Shape", { size: 0.7, position: [x, 0, z], color: [0.5 + x / 30, 0.5, 0.5 + z / 30] })
      .add("Graze", { speed: 0.5 + (i % 7) / 5 })
      .add("Replicated");
  }
  system("graze", ["Transform", "Graze"], (t, graze) => {
    t.position.y = 0.4 * Math.abs(Math.sin((graze.speed * time.tick) / 20));
  });

  system("stroll", ["Transform", "Stroll"], (t, stroll, dt) => {
    stroll.phase += dt / 2;
    t.position = [7 * Math.cos(stroll.phase), 1.5, 7 * Math.sin(stroll.phase)];
  });
  network.on("joined", (player) => {
    const ball = create("Shape", `/game/player${player}`, { shape: "sphere", size: 1.5, color: [1, 0.8, 0.1] })
      .add("Stroll", { phase: player * 2 })
      .add("Replicated", { owner: player });
    network.setInterest(player, { around: ball, radius: 7 });
  });
  network.on("left", (player) => destroy(`/game/player${player}`));
  network.listen(address);
}

// On a client, replicas are ordinary objects.
network.on("appeared", (object) => {
  if (object.name) console.log(object.path, object.Replicated.owner === network.me ? "is mine" : "is near");
});
network.on("disconnected", (reason) => console.log("disconnected:", reason.cause));

const address = setting("address", "127.0.0.1:7777");
if (setting("start", "join") === "serve") serve(address);
else network.connect(address);
