// A panel that strews copies of the selected object over the ground around it.
import { create, editor } from "carina";
import { groundAt } from "./ground.ts";

function scatter(count: number, radius: number, variety: number): void {
  const [original] = editor.selection;
  if (!original) {
    editor.say("Select an object to scatter.");
    return;
  }
  // Whatever happens in here is one step of the history.
  editor.change(`Scatter ${original.name}`, () => {
    const copies = [];
    for (let i = 0; i < count; i++) {
      const [copy] = editor.duplicate(original);
      const turn = 2 * Math.PI * Math.random();
      const far = radius * Math.sqrt(Math.random());
      copy.worldPosition = original.worldPosition.add([far * Math.cos(turn), 0, far * Math.sin(turn)]);
      copy.worldPosition = groundAt(copy) ?? copy.worldPosition;
      copy.rotate([0, 1, 0], 2 * Math.PI * Math.random());
      copy.scale = original.scale.scale(1 + variety * (2 * Math.random() - 1));
      copies.push(copy);
    }
    editor.select(...copies);
  });
}

editor.addPanel("Scatter", (panel) => {
  const number = (name: string, settings: { value: number; min: number; max: number; step: number }) => {
    create("Label", `${panel.path}/${name}Label`, { text: name });
    return create("Spinner", `${panel.path}/${name}`, settings);
  };
  const count = number("Count", { min: 1, max: 200, step: 1, value: 8 });
  const radius = number("Radius", { min: 0, max: 100, step: 0.5, value: 4 });
  const variety = number("Variety", { min: 0, max: 0.9, step: 0.05, value: 0.3 });
  create("Button", `${panel.path}/scatter`, { text: "Scatter the selection" }).on("clicked", () =>
    scatter(count.value, radius.value, variety.value),
  );
});
