// A drone hums past, somebody knocks, and a call ducks the music. Then the
// listener walks into a cave, where all echoes and the music changes.
import { audio, create, onTick, time, wait } from "carina";

const camera = create("Camera", "/game/camera", { position: [0, 1.7, 0] });
create("Light", "/game/sun", { kind: "directional" }).lookAt([1, -2, -1]);
create("Shape", "/game/ground", { shape: "plane", size: 200, color: "#4b6b46" });
const door = create("Shape", "/game/door", { size: [1, 2, 0.2], position: [-3, 1, -18], color: "#7a5230" });
create("Shape", "/game/roof", { size: [12, 1, 12], position: [0, 4, -16], color: "#55505a" });
create("ReverbZone", "/game/cave", { size: [12, 8, 12], position: [0, 0, -16], reverb: 0.7, reverbTime: 2.5 });

const drone = create("Shape", "/game/drone", { shape: "sphere", position: [-60, 2, -6], color: "#ffb020" });
create("Sound", "/game/drone/hum", { source: "sounds:hum.ogg", spatial: true, radius: 4, range: 70, loop: true }).play();

onTick((dt) => {
  drone.position.x += 30 * dt;
  if (time.now > 6 && camera.position.z > -14) camera.position.z -= 7 * dt;
});

const knock = () => audio.playAt("sounds:knock.ogg", door, { radius: 6, pitchVariation: 0.1, volumeVariation: 0.2 });

create("Bus", "/sys/buses/music").duckedBy = "speech";
audio.playMusic("sounds:day.ogg", 1);

(async () => {
  await wait(4);
  knock();
  await wait(0.5);
  audio.play("sounds:call.ogg", { bus: "speech" });
  await wait(2.5);
  audio.playMusic("sounds:cave.ogg", 2);
  for (;;) {
    await wait(1.5);
    knock();
  }
})();
