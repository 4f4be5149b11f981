// Networking

/** Why a session ended, or never began. */
export interface NetworkReason {
  /** The kind of reason, for a game to translate. */
  readonly cause: "closed" | "stopped" | "kicked" | "lost" | "unreachable" | "untrusted" | "mismatch" | "refused" | "violation";
  /** Details, which may be empty and may come from the other end. */
  readonly text: string;
}

/** The network's signals by name, with their arguments. */
export interface NetworkSignals {
  /** On a server, a player has joined. */
  joined: [player: number];
  /** On a server, a player has gone for good. */
  left: [player: number, reason: NetworkReason];
  /** On a server, a player's connection broke. */
  away: [player: number];
  /** On a server, a player has reconnected. */
  returned: [player: number];
  /** On a client or a host, the session has begun. */
  connected: [];
  /** On a client or a host, the session has ended, or could not begin. */
  disconnected: [reason: NetworkReason];
  /** On a client, the connection broke. */
  reconnecting: [];
  /** On a client, the session goes on. */
  reconnected: [];
  /** A client has a new replica. */
  appeared: [object: Node];
  /** A client is about to lose a replica. */
  gone: [object: Node];
}

/** A message's fields: each a type such as "string(200)" or "int32[8]", more fields, or [fields, most] for a list of those. */
export type MessageFields = { readonly [name: string]: string | MessageFields | readonly [MessageFields, number?] };

/** true or an identity admits a player; false or a text refuses. */
export type Admission = boolean | string | { identity: string };

export interface NetworkFunctions {
  define(name: string, to: "server" | "client" | "both", fields?: MessageFields, options?: { number?: number; unreliable?: boolean }): void;
  on<K extends keyof NetworkSignals>(signal: K, handler: (...args: NetworkSignals[K]) => unknown): () => void;
  on<K extends keyof Messages & string>(name: K, handler: (from: number, message: Messages[K]) => unknown): () => void;
  send<K extends keyof Messages & string>(name: K, message?: SentMessages[K]): void;
  sendTo<K extends keyof Messages & string>(player: number, name: K, message?: SentMessages[K]): void;
  broadcast<K extends keyof Messages & string>(name: K, message?: SentMessages[K], ...except: number[]): void;
  admit(decide: (applicant: { address: string; ticket: string }) => Admission | Promise<Admission>): void;
}
