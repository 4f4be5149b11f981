import { audio, input, onFrame, onTick, prefs, query, quit, time } from "carina";
import "./space.js";
import { launchShip } from "./ship.js";
import { sendFoes } from "./foes.js";
import { round } from "./combat.js";
import "./screens.js";

round.lives = 0;
audio.playMusic("sounds:music.wav", { volume: 0.5 });

function startRound() {
  for (const hazard of query("Hazard")) hazard.destroy();
  Object.assign(round, { score: 0, lives: 3, seconds: 0 });
  launchShip();
  audio.play("sounds:start.wav");
}

onTick((dt) => {
  if (round.score > prefs.get("best", 0)) prefs.set("best", round.score);
  if (round.lives > 0) {
    round.seconds += dt;
    sendFoes(dt, 1 + round.seconds / 30);
  } else if (input.pressed("start")) {
    startRound();
  }
});

onFrame(() => {
  if (input.pressed("pause")) time.paused = !time.paused;
  if (input.pressed("quit")) quit();
});
