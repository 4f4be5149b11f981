// Objects

/** Any of T's members that hold a value. */
export type Properties<T> = {
  -readonly [K in keyof T as T[K] extends (...args: never[]) => unknown ? never : K]?: K extends keyof Components
    ? Properties<T[K]>
    : Given<T[K]> | (K extends "scale" | "size" | "frameSize" | "tileSize" ? number : never);
};

// biome-ignore lint/suspicious/noExplicitAny: a component that is not declared has members of any type.
type Undeclared = Record<string, any>;
type Component<K> = K extends keyof Components ? Components[K] : Undeclared;

/** The one handle of an entity. Reading a component that it lacks throws. */
export interface Handle extends Readonly<Components>, Common {
  /** Whether it still exists. Once it does not, every other member throws. */
  readonly alive: boolean;
  /** Its absolute path, or "" if it or an ancestor has no name. */
  readonly path: string;
  /** The last part of its path, or "". */
  readonly name: string;
  /** Setting it keeps the name and the local transform. */
  get parent(): Node | null;
  set parent(value: Handle | string | null);
  /** A new list of its children. */
  readonly children: Node[];
  /** Adds a component, or sets members of the one that is there. */
  add<K extends ComponentName>(component: K, properties?: Properties<Component<K>>): this & Record<K, Component<K>>;
  /** Takes a component away, if it is there. */
  remove(component: ComponentName): this;
  /** Whether it has a component. */
  has(component: ComponentName): boolean;
  /** Destroys it and its descendants. */
  destroy(): void;
}

/** The members of a class, and further components by their names. */
type Initial<K extends keyof Classes> = Properties<Omit<Classes[K], Exclude<keyof Handle, keyof Components>>>;

/** Makes an object and its missing parents. One of that class that is there already is returned unchanged. */
export function create<K extends keyof Classes>(className: K, path: string, properties?: Initial<K>): Classes[K];
/** Makes an object without a name or a parent. */
export function spawn<K extends keyof Classes>(className: K, properties?: Initial<K>): Classes[K];
/** Makes many objects without names, or none if one fails. each(i) returns the properties of one, which are laid over the shared ones. */
export function spawnMany<K extends keyof Classes>(
  className: K,
  count: number,
  properties?: Initial<K>,
  each?: (i: number) => Initial<K> | undefined,
): Classes[K][];
export function spawnMany<K extends keyof Classes>(className: K, count: number, each: (i: number) => Initial<K> | undefined): Classes[K][];
/** Returns the object at an absolute path, or null. */
export function lookup<K extends keyof Services>(path: `/sys/servers/${K}`): Services[K];
export function lookup<T extends Handle = Node>(path: string): T | null;
/** Lists the simulation's objects that have all of some components. */
export function query<K extends ComponentName>(...components: K[]): (Node & Record<K, Component<K>>)[];
export function query<K extends ComponentName>(components: readonly K[]): (Node & Record<K, Component<K>>)[];
/** Destroys an object and its descendants. */
export function destroy(node: Handle | string): void;

/** Defines a component. Each default decides its field's type; null stands for a node. */
export function component(
  name: string,
  fields?: Record<string, number | boolean | string | null | readonly number[] | Vec2 | Vec3 | Quat | Color>,
): void;
/** Calls a function in each tick for each entity that has the components. */
export function system<const K extends readonly ComponentName[]>(
  name: string,
  components: K,
  callback: (...args: [...{ -readonly [I in keyof K]: Component<K[I]> }, dt: number, node: Node]) => void,
): void;
