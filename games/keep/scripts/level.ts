// The level, and the objects in it that every script needs.
import { type Components, type Handle, lookup, type Model, type Node, scenes } from "carina";

export const LEVEL = "scenes/keep.scene.json";
export const ROOT = "/game/scene";
export const HERO = `${ROOT}/hero`;
export const EMBERS = 3;

/** Returns the object at a path, which must be there. */
export function at<T extends Handle = Node>(path: string): T {
  const found = lookup<T>(path);
  if (!found) throw new Error(`nothing is at ${path}`);
  return found;
}

export const hero = (): Model => at<Model>(HERO);
export const quest = (): Components["Quest"] => at(ROOT).Quest;

/** Puts a fresh level in place of the old one. */
export const rebuild = (): Promise<unknown> => scenes.switch(LEVEL);
