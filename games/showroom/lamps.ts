// What lights the night: a spot light, and hundreds of lanterns on the lake.
import { color, component, create, destroy, lookup, random, system, time } from "carina";

const lanterns = 240;

component("Afloat", { phase: 0 });
system("bob", ["Transform", "Afloat"], (t, afloat) => {
  t.position.y = -0.4 + 0.04 * Math.sin(1.5 * time.now + afloat.phase);
});

export function setLamps(lit: boolean): void {
  if (lit === (lookup("/game/lamps") !== null)) return;
  if (!lit) {
    destroy("/game/lamps");
    return;
  }
  create("Light", "/game/lamps/spot", { kind: "spot", color: "#ffe2b8", intensity: 45, range: 16, angle: 0.75, innerAngle: 0.4, shadows: "on", position: [-2.5, 5.5, 5] }).lookAt([0, 0.5, 0]);
  create("Light", "/game/lamps/crystal", { kind: "point", color: "#2fb4ff", intensity: 3, range: 6, position: [4.9, 2, 1.4] });
  for (let i = 0; i < lanterns; i++) {
    const angle = random.range(0, 2 * Math.PI);
    const reach = 1 + 2.5 * random.range(0, 1) ** 2;
    const tint = color.hsv(i % 4 ? random.range(0, 0.12) : random.range(0.45, 0.95), 0.8, 1);
    create("Shape", `/game/lamps/lantern${i}`, {
      size: 0.16,
      position: [11.5 * reach * Math.cos(angle), -0.4, 8.5 * reach * Math.sin(angle)],
      color: tint,
      Material: { shader: "shaders/lantern.glsl" },
      Visibility: { noShadow: true },
      Light: { kind: "point", color: tint, intensity: 0.8, range: 3.5 },
      Afloat: { phase: i },
    });
  }
}
