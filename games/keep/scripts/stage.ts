// What outlasts a level: the skin, the HUD, the exposure and the player's camera.
import { create, type GfxServer, gui } from "carina";
import { at, HERO } from "./level";

gui.loadSkin("keep.scheme");
gui.theme = "Keep";
gui.designSize = [1280, 720];
gui.load("hud.layout");

at<GfxServer>("/sys/servers/gfx").exposure = 1.15;
create("FollowCamera", "/game/camera", { targetPath: HERO, offset: [0, 1.7, 0], distance: 5.8, smoothing: 0.08, orbit: true });
