// A tour of the renderer. The keys are listed on the screen.
import { create, draw, input, lookup, onFrame, onTick, quit, screen, setting } from "carina";
import "./exhibits";
import { setLamps } from "./lamps";
import { sky } from "./terrace";

create("MayaCamera", "/game/camera", { fov: 0.8, position: [1.2, 2.9, 10.4] }).lookAt([0, 1.35, 0]);
sky.hour = setting("hour", sky.hour);

const isNight = () => sky.hour < 6 || sky.hour > 18;

/** Returns the exhibit under the mouse. */
function pointedAt() {
  const name = screen.pick(input.pointer)?.node.path.match(/^\/game\/exhibits\/[^/]+/)?.[0];
  return name ? lookup(name) : null;
}

onTick((dt) => {
  if (input.pressed("night")) sky.hour = isNight() ? 16.3 : 19.2;
  sky.hour = (sky.hour + 24 + 3 * dt * input.axis("earlier", "later")) % 24;
  setLamps(isNight());
  const poked = input.pressed("poke") ? pointedAt() : null;
  if (poked && !poked.isTweening("scale")) poked.tween({ scale: 1.2 }, 0.15, { pingPong: true, repeat: 1 });
});

const gfx = lookup("/sys/servers/gfx");
gfx.exposure = 1.35;
const ownPath = gfx.renderPath;
let help = setting("help", true);

onFrame(() => {
  if (input.pressed("quit")) quit();
  if (input.pressed("help")) help = !help;
  if (input.pressed("stats")) gfx.showStats = !gfx.showStats;
  if (input.pressed("debugView")) gfx.nextDebugView();
  if (input.pressed("path")) gfx.renderPath = gfx.renderPath === ownPath ? "cheap" : ownPath;
  const exhibit = pointedAt();
  if (exhibit) draw.label(exhibit.name, exhibit.position.add([0, 0.6, 0]));
  if (!help) return;
  const clock = `${Math.floor(sky.hour)}:${String(Math.floor((sky.hour % 1) * 60)).padStart(2, "0")}`;
  const text = `Drag: look     Q, E, N: time (${clock})     P: render path     F3: frame times     F4: debug (${gfx.debugView})     F1: hide`;
  const size = draw.measure(text, 15);
  const [x, y] = [(draw.size.x - size.x) / 2, draw.size.y - 38];
  draw.roundRect(x - 16, y - 7, size.x + 32, size.y + 14, 16, [0, 0, 0, 0.55]);
  draw.text(text, x, y, 15);
});
