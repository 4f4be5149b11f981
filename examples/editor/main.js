// A scene with three editor plugins, which are in the folder editor: carina edit examples/editor
import { scenes } from "carina";

scenes.switch("scenes/island.scene.json");
