// Registered members whose types say more than their Go signatures can

/** The type of a value that may be any other of its kind. */
export type Widened<T> = T extends number ? number : T extends string ? string : T extends boolean ? boolean : T;

export function setting<T extends number | string | boolean>(name: string, fallback: T): Widened<T>;

export interface Common {
  isA(className: keyof Classes): boolean;
  find<T extends Handle = Node>(path: string): T | null;
  clone(path?: string): this;
  on<K extends keyof Signals>(signal: K, handler: (...args: Signals[K]) => unknown): () => void;
  on(signal: string, handler: Callback): () => void;
}

export interface InputFunctions {
  bind(action: string, controls: string | readonly string[]): void;
}

export interface PrefsFunctions {
  get(key: string): unknown;
  get<T>(key: string, fallback: T): Widened<T>;
}

export interface PrefServerComponent {
  get(key: string): unknown;
  get<T>(key: string, fallback: T): Widened<T>;
}

export interface VariablesFunctions {
  get(name: string): unknown;
  get<T>(name: string, fallback: T): Widened<T>;
}

export interface VariableServerComponent {
  get(name: string): unknown;
  get<T>(name: string, fallback: T): Widened<T>;
}

export interface GuiFunctions {
  load<T extends Handle = Widget>(file: string, path?: string): T;
  widget<T extends Handle = Widget>(path: string): T;
  push<T extends Handle = Widget>(screen: T | string): T;
  replace<T extends Handle = Widget>(screen: T | string): T;
  pop(): Widget | null;
  widgetAt(point: Vec2Like): Widget | null;
  readonly focus: Widget | null;
  readonly screen: Widget | null;
  readonly screens: readonly Widget[];
}

export interface WidgetComponent {
  byID<T extends Handle = Widget>(id: number): T | null;
  part<T extends Handle = Widget>(name: string): T | null;
}

export interface RadioButtonWidgetComponent {
  chosen(): RadioButton | null;
}

export interface TabsWidgetComponent {
  page(): Widget | null;
}

export interface MenuListWidgetComponent {
  addItem(text: string, shortcut?: string): MenuItem;
  addSeparator(): MenuItem;
  addMenu(text: string): Menu;
}

export interface MenuItemWidgetComponent {
  submenu(): Menu | null;
}
