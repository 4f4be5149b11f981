// A film on a television, and the same as a cut-scene.
import { create, draw, input, onFrame, onTick, video } from "carina";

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
const tv = create("Video", "/game/tv", { source: film, target: "tv", loop: true, volume: 0.5, playing: true });

async function cutScene() {
  const played = await video.play(film, { pauseGame: true });
  console.log(played ? "watched" : "skipped");
}

input.define({ hold: "p", back: "left", forward: "right", cutScene: "c" });
onTick(() => {
  if (input.pressed("hold")) tv.paused = !tv.paused;
  if (input.pressed("back")) tv.seek(tv.time - 0.5);
  if (input.pressed("forward")) tv.seek(tv.time + 0.5);
  if (input.pressed("cutScene")) cutScene();
});

const hints = "P: pause   Left, Right: wind   C: cut-scene, which Escape skips";
onFrame(() => draw.text(hints, 12, draw.size.y - 28, 16, "#ffffff", { outline: 1 }));
