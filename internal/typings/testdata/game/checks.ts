// This is never run. It must compile, and each marked line must not.
import { create, delete as remove, input, lookup, prefs, query, setting, shop, system, time } from "carina";
import { at, expect, press, until } from "carina:test";

const orc = create("Health", "/game/orc", { hp: 3, mood: "angry", size: 2, position: [0, 1, 0] });
orc.hurt(undefined, orc).hurt(1, orc).life += orc.born;
orc.foe = null;
orc.tween({ "position.y": 12, scale: { x: 2 }, hp: 0 }, 1);
orc.size = 1;
orc.new("x") satisfies boolean;
orc.on("died", (by) => by);
orc.add("Drift", { way: [1, 0, 0] }).Drift.way.x satisfies number;
const hover = create("Hover", "/game/hover");
hover.scale = "large";
hover.position = [1, 2, 3];
create("MayaCamera", "/game/eye").lookAt(orc).position = [0, 0, 1];
create("Promise", "/game/vow").position.x++;
create("ntransformnode", "/game/old").setPosition([1, 2, 3]);
system("drift", ["Transform", "Drift"], (t, d, dt) => {
  t.position.x += d.speed * dt;
});
remove("calm", "angry");
shop.stock.fetch("axe").then((loot) => loot.name.length + shop.prices.axe);
shop.close() satisfies Promise<void>;
input.held("turn left") satisfies boolean;
lookup("/sys/servers/gfx").clearColor = "#000000";
setting("level", 1) satisfies number;
prefs.get("name", "Ann").toUpperCase();
(await until(() => lookup("/game/orc"))).destroy();

// @ts-expect-error a misspelt class
create("Shap", "/a");
// @ts-expect-error a misspelt property
create("Shape", "/a", { colour: [1, 0, 0] });
// @ts-expect-error a misspelt choice
orc.mood = "angy";
// @ts-expect-error a misspelt member
orc.hitPoints = 1;
// @ts-expect-error a misspelt component
orc.add("Drfit");
// @ts-expect-error a misspelt field of a script's component
orc.add("Drift", { sped: 1 });
// @ts-expect-error a misspelt component in a query
query("Helth");
// @ts-expect-error a misspelt action
input.pressed("jmup");
// @ts-expect-error a misspelt action in a test
press("jmup");
// @ts-expect-error a misspelt member of a service
lookup("/sys/servers/gfx").clearColour;
// @ts-expect-error a misspelt check
expect(at("/a")).toExsit();
// @ts-expect-error a misspelt lane
orc.tween({ position: { q: 1 } }, 1);
// @ts-expect-error a read-only field
orc.born = 1;
// @ts-expect-error a read-only value
time.tick = 1;
// @ts-expect-error a wrong type
orc.hp = "3";
// @ts-expect-error a missing argument
orc.hurt(1);
// @ts-expect-error an entity that may be null
orc.foe.destroy();
// @ts-expect-error a promise that is not awaited
shop.stock.fetch("axe").name;
