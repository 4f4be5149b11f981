// The sky, the lake, the forest and the rocks.
import { color, create, random, spawn } from "carina";
import { LAKE, line, nearest, size, terrain } from "./road";

create("Sky", "/game/sky", { hour: 15.2, clouds: 0.3 });
create("Fog", "/game/haze", { density: 0.0022, start: 40 });
create("Water", "/game/lake", { size: [130, 130], position: [48, LAKE, 4], resolution: 0, waves: 0.5 });

/** Calls `plant` at up to so many dry places that are clear of the road. */
function scatter(count: number, clearance: number, plant: (position: [number, number, number]) => void): void {
  const reach = 0.43 * size[0];
  for (let i = 0; i < count; i++) {
    const [x, z] = [random.range(-reach, reach), random.range(-reach, reach)];
    const y = terrain.heightAt(x, z);
    if (y > LAKE + 1 && y < 48 && nearest(x, z, 0, line.length, 3).distance > clearance) plant([x, y, z]);
  }
}

scatter(1100, 12, (position) => {
  spawn("Model", {
    source: "art:pine.glb",
    position,
    scale: random.range(0.8, 1.6),
    euler: [0, random.range(0, 6), 0],
    tint: color.hsv(random.range(0.1, 0.3), random.range(0, 0.35), 1),
    Collider: { shape: "capsule", size: [0.6, 6, 0.6], center: [0, 2, 0], friction: 0.1 },
  });
});

scatter(220, 11, (position) => {
  spawn("Model", { source: "art:rock.glb", position, scale: random.range(0.5, 2.2), euler: [0, random.range(0, 6), 0], Collider: { shape: "hull" } });
});
