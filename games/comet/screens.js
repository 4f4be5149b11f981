import { draw, onFrame, prefs, time } from "carina";
import { round } from "./combat.js";
import { HEIGHT, WIDTH } from "./space.js";

const GOLD = "#ffd866";

/** @param {string} text @param {number} y @param {number} size @param {import("carina").ColorLike} color */
function say(text, y, size, color = "#ffffff") {
  draw.text(text, WIDTH / 2, y, size, color, { align: "center", outline: size / 12 });
}

onFrame(() => {
  const best = prefs.get("best", 0);
  draw.push({ space: "view" });
  draw.text(`${round.score}`, 8, 4, 13, "#ffffff", { outline: 1 });
  say(`BEST ${best}`, 6, 8, GOLD);
  for (let i = 1; i <= round.lives; i++) {
    draw.image("textures:ship.png", WIDTH - 4 - 17 * i, 5, { region: [0, 0, 24, 24], size: [16, 16], nearest: true });
  }
  if (round.lives === 0 || time.paused) {
    draw.rect(0, 0, WIDTH, HEIGHT, "#08071860");
    if (time.paused) {
      say("PAUSED", 72, 30);
    } else if (round.seconds === 0) {
      draw.image("textures:title.png", WIDTH / 2 - 110, 52, { nearest: true });
      say("Arrows or WASD to fly, Space to fire, P to pause", 168, 8, "#a9b8e8");
    } else {
      say("GAME OVER", 62, 30, "#ff6b6b");
      say(round.score > 0 && round.score === best ? `${best} points: your best!` : `${round.score} points`, 102, 12, GOLD);
    }
    if (!time.paused && time.now % 1 < 0.7) say("Press Enter", 134, 12);
  }
  draw.pop();
});
