// A miner digs for ever. F5 saves, F9 loads, and the next run goes on from the last save.
import { component, create, input, load, onTick, save, saves, time } from "carina";

// The first release had component("Purse", { coins: 0 }), and counted in tens.
component("Wallet", { gold: 0, depth: 0 });
saves.version = 1;
saves.rename("Purse", "Wallet");
saves.migrate("Wallet", (old) => ({ gold: Number(old.coins) * 10 }));

create("Camera", "/game/camera", { position: [0, 2, 6] }).lookAt([0, 0, 0]);
create("Light", "/game/sun", { kind: "directional" });
const miner = create("Shape", "/game/miner", { shape: "box", color: [1, 0.8, 0.2] }).add("Wallet");

/** @param {Error} error */
const complain = (error) => console.log(error.message);

saves.onLoad((info) => console.log(`back at ${info.seconds} s, with ${miner.Wallet.gold} gold`));
const newest = saves.list().find((info) => !info.problem);
if (newest) load(newest.slot).catch(complain);

onTick((dt) => {
  miner.Wallet.depth += dt;
  miner.position.x = Math.sin(miner.Wallet.depth) * 2;
  if (Math.random() < dt) miner.Wallet.gold += 1;

  if (time.tick % 300 === 0) save("auto", { gold: miner.Wallet.gold }).catch(complain);
  if (input.pressed("save")) save("quick", { gold: miner.Wallet.gold }).then(() => console.log("saved"), complain);
  if (input.pressed("load")) load("quick").catch(complain);
});
