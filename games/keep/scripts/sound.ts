import { audio } from "carina";

export function playMusic(piece: "dusk" | "warden"): void {
  audio.playMusic(`sounds:${piece}.flac`, { fade: 1.5 });
}
