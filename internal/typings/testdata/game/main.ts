import { component, input } from "carina";

component("Drift", { speed: 1, way: [0, 0, 1], target: null });
input.bind("turn left", "a");
