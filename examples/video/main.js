// A cut-scene, and then the same film on a television. Escape skips the cut-scene.
// P pauses the television, and the arrows wind it.
import { create, input, onTick, video } from "carina";

const film = "films/count.webm";

create("Camera", "/game/camera", { position: [1.6, 1.5, 3.4] }).lookAt([0, 0.9, 0]);
create("Shape", "/game/floor", { shape: "plane", size: 30, color: "#55606e" });
create("Shape", "/game/case", { size: [2.6, 1.55, 0.3], position: [0, 1.1, -0.16], color: "#202024" });
create("Shape", "/game/stand", { size: [0.8, 0.4, 0.3], position: [0, 0.2, -0.16], color: "#202024" });
create("Shape", "/game/glass", {
  size: [2.4, 1.35, 0.01],
  position: [0, 1.1, 0],
  Material: { albedo: "#000000", roughness: 0.3, emissionMap: "video:tv" },
});
const tv = create("Video", "/game/tv", { source: film, target: "tv", loop: true, volume: 0.5 });

input.bind("hold", "p");
input.bind("back", "left");
input.bind("forward", "right");
onTick(() => {
  if (video.playing) return;
  if (input.pressed("hold")) tv.playing = !tv.playing;
  if (input.pressed("back")) tv.seek(tv.time - 0.5);
  if (input.pressed("forward")) tv.seek(tv.time + 0.5);
});

const played = await video.play(film);
console.log(played ? "watched" : "skipped");
tv.play();
