// The title, the pause and the ending, and the ways between them and play.
import { audio, create, type FollowCamera, gui, input, load, onFrame, quit, save, saves, time, type Widget } from "carina";
import { announce, showHUD } from "./hud";
import { at, quest, ROOT, rebuild } from "./level";
import { options } from "./options";
import { playMusic } from "./sound";
import { button, card } from "./widgets";

const SLOT = "journey";
const camera = (): FollowCamera => at<FollowCamera>("/game/camera");

/** Takes all menus away, and then shows one or none. */
function show(screen?: Widget): void {
  while (gui.screen) gui.pop();
  if (screen) gui.push(screen);
  showHUD(!screen);
  input.pointerMode = screen ? "free" : "captured";
}

/** Hands the level, as it is, to the player. */
export function play(): void {
  const view = camera();
  view.disabled = false;
  view.yaw = at(`${ROOT}/hero`).euler.y + Math.PI;
  view.pitch = 0.2;
  view.snap();
  quest().phase = "playing";
  playMusic("dusk");
  show();
}

export function showTitle(): void {
  camera().disabled = true; // which leaves the level's own
  resume.visible = saves.exists(SLOT);
  playMusic("dusk");
  show(title);
}

/** Shows how the game has ended. */
export function finish(): void {
  const { phase, coins, clock } = quest();
  const won = phase === "won";
  at<Widget>("/gui/ending/title").text = won ? "The beacon burns" : "You have fallen";
  at<Widget>("/gui/ending/tally").text = `Time ${clock}      Coins ${coins}`;
  retry.visible = !won && saves.exists(SLOT);
  audio.stopMusic(0.5);
  audio.play(`sounds:${phase}.wav`);
  show(ending);
}

/** Saves the game, and tells the player how that went. */
export function checkpoint(): void {
  save(SLOT).then(
    () => announce("Game saved"),
    (error: Error) => announce(`The game was not saved: ${error.message}`),
  );
}

function restore(): void {
  load(SLOT).catch((error: Error) => gui.message(error.message, { title: "The game cannot be continued" }));
}

async function startAgain(): Promise<void> {
  await rebuild();
  play();
}

async function leave(): Promise<void> {
  await rebuild();
  showTitle();
}

const title = create("Column", "/gui/title", { x: 70, valign: "center", width: 400, spacing: 10, navigable: true, visible: false });
create("Image", "/gui/title/logo", { image: "textures:logo.png", width: 400, margin: [0, 0, 0, 26] });
const resume = button("/gui/title/continue", "Continue", restore);
for (const choice of [
  resume,
  button("/gui/title/new", "New game", play),
  button("/gui/title/options", "Options", () => gui.push(options)),
  button("/gui/title/quit", "Quit", quit),
]) {
  choice.width = 250;
  choice.align = "center";
}

const pause = card("pause", "Paused");
button("/gui/pause/resume", "Resume", () => pause.close());
button("/gui/pause/save", "Save", () => {
  checkpoint();
  pause.close();
});
button("/gui/pause/options", "Options", () => gui.push(options));
button("/gui/pause/leave", "Leave to the title", leave);
pause.on("closed", () => {
  time.paused = false;
  showHUD(quest().phase === "playing"); // the keys may have changed
});

const ending = card("ending", "", 400);
ending.closable = false;
create("Label", "/gui/ending/tally", { align: "center", margin: [0, 0, 0, 10] });
const retry = button("/gui/ending/continue", "Continue from the last save", restore);
button("/gui/ending/again", "Play again", startAgain);
button("/gui/ending/leave", "Leave to the title", leave);

saves.onLoad(play);

onFrame(() => {
  if (!input.pressed("pause") || quest().phase !== "playing") return;
  if (gui.screen) {
    gui.pop();
  } else {
    time.paused = true;
    gui.push(pause);
  }
});
