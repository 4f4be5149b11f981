// Saved games

/** Describes a saved game. */
export interface SaveInfo {
  /** The slot's name. */
  readonly slot: string;
  /** When it was saved, in milliseconds since 1970, as new Date takes it. */
  readonly time: number;
  /** The last tick before it. */
  readonly tick: number;
  /** The game time that had passed. */
  readonly seconds: number;
  /** What saves.version was. */
  readonly version: number;
  /** The file's size in bytes. */
  readonly size: number;
  /** The values that were given with it. */
  readonly meta: Record<string, unknown>;
  /** In a list, whether the save before it can be found as SLOT.previous. */
  readonly previous: boolean;
  /** In a list, why it cannot be loaded, as far as its header shows; else empty. */
  readonly problem: string;
}

/** Saves the game to a slot, as it is at the end of this tick. meta holds plain values for a menu to show. */
export function save(slot: string, meta?: Record<string, unknown>): Promise<SaveInfo>;
/** Replaces the world by a slot's at the end of this tick, or fails and changes nothing. SLOT.previous is the save before the last. */
export function load(slot: string): Promise<SaveInfo>;

export interface SavesFunctions {
  /** Describes the slots, newest first. */
  list(): SaveInfo[];
  /** Sets a function that gets a component's fields and the version from each older save, and returns new values for fields. */
  migrate(component: string, migrate: (old: Record<string, unknown>, version: number) => Record<string, unknown> | undefined): void;
  /** Adds a function that gets the save's description after each load. If it throws, the load is undone. */
  onLoad(hook: (info: SaveInfo) => unknown): void;
}
