import { create, files, gui, input, locale, lookup, nebula, particles, prefs, scenes, wait } from "carina";
import facts from "./facts.json";
import { verse } from "./verse.ts";

const show = (what, ...values) => console.log(what, JSON.stringify(values));

show("module", verse);
show("json", facts, files.readJSON("facts.json"));
show("input", input.controls("leap"), input.controls("back"));
show("prefs", prefs.get("name", ""), prefs.get("volume", 1));
show("scene", scenes.instantiate("yard.scene.json").find("café").position.y);
show("n2", nebula.load("mill.n2").find("sails").position.z);
show("grid", create("NavGrid", "/game/grid", { source: "yard.map" }).findPath([0, 0], [0, 2]).length);
for (const [language, file] of [["fr", "fr.toml"], ["de", "de.xml"]]) {
  locale.load(language, file);
  locale.language = language;
  show(file, locale.text("verse"));
}
const tiles = create("TileMap", "/game/tiles");
tiles.loadTiled("tiles.tmj", "rez-de-chaussée");
show("tiled", tiles.cells, tiles.texture);
gui.loadSkin("elm.scheme");
show("layout", gui.load("sign.layout").text);

const lift = create("Node", "/game/lift");
lift.animate("rise.keys.toml");
particles.play("puff.toml", [0, 0, 0]);
const slider = create("Model", "/game/slider", { source: "slide.gltf", graph: "moves.toml" });
const thinker = create("Node", "/game/thinker").add("Brain", { tree: "think.toml" });
lookup("/sys/servers/gfx").renderPath = "home:dusk.xml";
await wait(0.1);
show("keys", lift.position.y);
show("effect", particles.live);
show("graph", slider.clip, slider.parameters.pace);
show("tree", thinker.blackboard.count);
