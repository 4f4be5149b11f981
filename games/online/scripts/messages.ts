// The interface's only link to the game: it sends and receives interface messages,
// and knows nothing of the network. Package client is the other end.
import { lookup, type OnlineClient } from "carina";

/** Layouts and texts bind to the members of this object. */
export const path = "/sys/servers/client";

/** Its methods are the messages that the interface sends. */
export const client = lookup<OnlineClient>(path) as OnlineClient;

export type Stage = "login" | "characters" | "lobby" | "arena";

/** What message 10008 tells of a character. */
export interface Character {
  characterID: number;
  nickname: string;
  figure: number;
  suiModel: boolean;
  curLife: number;
  maxLife: number;
  curTool: number;
  curMission: number;
  cash: number;
  gameGrade: number;
}

export interface Room {
  roomID: number;
  name: string;
  server: string;
  players: number;
  capacity: number;
}

/** The messages that the interface receives. */
interface Incoming {
  entered: [stage: Stage];
  characters: [list: Character[]];
  character: [info: Character];
  rooms: [list: Room[]];
  chat: [nickname: string, text: string];
  defeat: [winner: string, loser: string];
  players: [nicknames: string[]];
  visit: [nickname: string, joined: boolean];
  waiting: [what: "" | "connecting" | "asking" | "transferring" | "reconnecting"];
  answered: [request: string, code: string];
  lost: [cause: string];
}

export function receive<Name extends keyof Incoming>(name: Name, handler: (...content: Incoming[Name]) => void) {
  client.on(name, handler as (...content: unknown[]) => void);
}
