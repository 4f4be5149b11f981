// A drone hums past, somebody knocks, and a call ducks the music. Then the
// listener walks into a cave, where all echoes and the music changes.
import { audio, create, draw, onFrame, onTick, time, wait } from "carina";

const camera = create("Camera", "/game/camera", { position: [0, 1.7, 0] });
create("Light", "/game/sun", { kind: "directional" }).lookAt([1, -2, -1]);
create("Shape", "/game/ground", { shape: "plane", size: 200, color: "#4b6b46" });
const door = create("Shape", "/game/door", { size: [1, 2, 0.2], position: [-3, 1, -21.4], color: "#7a5230" });
const rock = "#77707c";
create("Shape", "/game/roof", { size: [14, 1.5, 13], position: [0, 4.7, -16.4], color: rock });
create("Shape", "/game/back", { size: [12, 4, 1], position: [0, 2, -22], color: rock });
for (const side of [-1, 1]) {
  create("Shape", `/game/wall${side + 1}`, { size: [1.5, 4, 12], position: [6 * side, 2, -16], color: rock });
  create("Shape", `/game/boulder${side + 1}`, { shape: "sphere", size: [5, 9 + side, 6], position: [6.5 * side, 1, -11], color: rock });
}
create("Light", "/game/lamp", { kind: "point", position: [0, 3, -18], color: "#ffc080" });
create("ReverbZone", "/game/cave", { size: [12, 8, 12], position: [0, 0, -16], reverb: 0.7, reverbTime: 2.5 });

const drone = create("Shape", "/game/drone", { shape: "sphere", position: [-60, 2, -6], color: "#ffb020" });
create("Sound", "/game/drone/hum", { source: "sounds:hum.ogg", spatial: true, radius: 4, range: 70, loop: true }).play();

onTick((dt) => {
  drone.position.x += 30 * dt;
  if (time.now > 6 && camera.position.z > -14) camera.position.z -= 7 * dt;
});

let caption = "The drone passes from left to right, and its pitch drops";
onFrame(() => draw.text(caption, draw.size.x / 2, draw.size.y - 36, 18, "#ffffff", { align: "center", outline: 1 }));

const knock = () => audio.playAt("sounds:knock.ogg", door, { radius: 6, pitchVariation: 0.1, volumeVariation: 0.2 });

create("Bus", "/sys/buses/music").duckedBy = "speech";
audio.playMusic("sounds:day.ogg", { fade: 1 });

(async () => {
  await wait(4);
  caption = "A far knock, and a call that turns the music down";
  knock();
  await wait(0.5);
  audio.play("sounds:call.ogg", { bus: "speech" });
  await wait(2.5);
  caption = "In the cave the music changes, and the knocks echo";
  audio.playMusic("sounds:cave.ogg", { fade: 2 });
  for (;;) {
    await wait(1.5);
    knock();
  }
})();
