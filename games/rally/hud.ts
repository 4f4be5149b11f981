// What is drawn over the view, on a canvas that is always 720 high.
import { type ColorLike, clamp, draw, prefs, vec2 } from "carina";
import { car } from "./car";
import { gates } from "./course";
import { line } from "./road";
import { CRATE_BONUS, race, result } from "./state";

const HEIGHT = 720;
const PANEL = "#10141cb0";
const AMBER = "#ffc61a";
const GREEN = "#7dea8f";
const GREY = "#b9c2d0";
const MEDALS = [
  { name: "Gold", time: 44, color: AMBER },
  { name: "Silver", time: 49, color: "#dfe6ee" },
  { name: "Bronze", time: 58, color: "#e0945a" },
] as const;

const timeText = (seconds: number) => {
  const hundredths = Math.floor(seconds * 100);
  return `${Math.floor(hundredths / 6000)}:${((hundredths % 6000) / 100).toFixed(2).padStart(5, "0")}`;
};

function centred(text: string, x: number, y: number, size: number, color: ColorLike = "#ffffff"): void {
  draw.text(text, x, y, size, color, { align: "center", outline: size > 30 ? size / 24 : 0 });
}

function clock(): void {
  const best = prefs.get("best", 0);
  draw.roundRect(20, 20, 230, 146, 14, PANEL);
  draw.text(timeText(result()), 38, 24, 52);
  const rows = [
    ["Best", best ? timeText(best) : "none"],
    ["Gates", `${race.gate} / ${gates.length}`],
    ["Crates", `${race.crates}`],
  ];
  for (const [i, [name, value]] of rows.entries()) {
    draw.text(name, 40, 88 + 23 * i, 19, GREY);
    draw.text(value, 230, 88 + 23 * i, 19, "#ffffff", { align: "right" });
  }
}

const onMap = (x: number, z: number): [number, number] => [-0.55 * x, -0.55 * z];
const ARROW = [vec2(0, -10), vec2(7, 8), vec2(-7, 8)];
const outline = [...line.filter((_, i) => i % 3 === 0), line[0]].map(([x, z]) => onMap(x, z));

function map(width: number): void {
  draw.push({ position: [width - 110, 110] });
  draw.roundRect(-90, -90, 180, 180, 14, PANEL);
  draw.polyline(outline, 5, GREY);
  for (const [i, { node }] of gates.entries()) {
    draw.circle(onMap(node.position.x, node.position.z), i === race.gate ? 7 : 4.5, i === race.gate ? AMBER : i < race.gate ? GREEN : "#ffffff");
  }
  draw.push({ position: onMap(clamp(car.position.x, -150, 150), clamp(car.position.z, -150, 150)), angle: -Math.atan2(car.forward.x, car.forward.z) });
  draw.polygon(ARROW, "#4d9bff");
  draw.pop();
  draw.pop();
}

function dial(width: number): void {
  const LIGHTS = 24;
  draw.push({ position: [width - 120, HEIGHT - 120] });
  draw.circle([0, 0], 100, PANEL);
  for (let i = 0; i < LIGHTS; i++) {
    const angle = Math.PI * (0.75 + (1.5 * i) / (LIGHTS - 1));
    const [x, y] = [Math.cos(angle), Math.sin(angle)];
    const lit = i < (LIGHTS * car.rpm) / car.redline;
    draw.line2D([76 * x, 76 * y], [91 * x, 91 * y], 10, !lit ? "#ffffff28" : i < 0.82 * LIGHTS ? AMBER : "#ff4a36");
  }
  centred(`${Math.round(3.6 * Math.abs(car.speed))}`, 0, -44, 56);
  centred("km/h", 0, 18, 17, GREY);
  centred(car.gear < 0 ? "R" : `${car.gear}`, 0, 50, 32, AMBER);
  draw.pop();
}

function finish(x: number): void {
  const medal = MEDALS.find(({ time }) => result() <= time);
  const next = MEDALS[(medal ? MEDALS.indexOf(medal) : MEDALS.length) - 1];
  draw.roundRect(x - 240, 90, 480, 270, 20, PANEL);
  centred(medal ? `${medal.name} medal` : "Finished", x, 104, 40, medal?.color);
  centred(timeText(result()), x, 150, 84);
  centred(`${timeText(race.clock)} less ${(CRATE_BONUS * race.crates).toFixed(1)} s for ${race.crates} crates`, x, 250, 20, GREY);
  const record = Math.abs(prefs.get("best", 0) - result()) < 1e-3;
  centred([record && "A new best!", next && `${next.name} takes ${timeText(next.time)}`].filter(Boolean).join("    "), x, 280, 22, GREEN);
  centred("Enter or Start: race again", x, 320, 20);
}

function messages(x: number): void {
  if (race.clock < 0.8) {
    const beat = race.clock - Math.floor(race.clock);
    draw.push({ position: [x, 100], scale: 1.4 - 0.4 * Math.min(5 * beat, 1) });
    centred(race.clock < 0 ? `${Math.ceil(-race.clock)}` : "GO!", 0, -70, 120, race.clock < 0 ? "#ffffff" : GREEN);
    draw.pop();
  }
  if (race.clock < 4) {
    draw.roundRect(x - 330, HEIGHT - 84, 660, 64, 14, PANEL);
    centred(`Pass every gate. Each crate that falls takes ${CRATE_BONUS} s off.`, x, HEIGHT - 78, 20, AMBER);
    centred("WASD or arrows: drive    Space: handbrake    R: recover    Enter: restart", x, HEIGHT - 50, 18);
  }
  const next = gates[race.gate];
  if (race.stuck > 0.7) centred("Back to the road...", x, 120, 36);
  else if (race.place === next.place && car.position.distance(next.node.position) > 16) centred("You missed a gate. R takes you back.", x, 120, 32, AMBER);
  else if (race.clock - race.gateTime < 1.5) centred(`Gate ${race.gate}   ${timeText(race.gateTime)}`, x, 120, 36);
  if (race.clock - race.crateTime < 1) draw.text(`-${(CRATE_BONUS * race.crates).toFixed(1)} s`, 264, 36, 32, GREEN, { shadow: [2, 2] });
}

export function hud(): void {
  if (draw.size.y === 0) return;
  const scale = draw.size.y / HEIGHT;
  const width = draw.size.x / scale;
  draw.push({ scale });
  clock();
  map(width);
  dial(width);
  (race.finished ? finish : messages)(width / 2);
  draw.pop();
}
