import "./stage";
import { scenes, setting } from "carina";
import { LEVEL, ROOT } from "./level";
import { play, showTitle } from "./menus";

scenes.instantiate(LEVEL, ROOT);
if (setting("title", true)) showTitle();
else play();
