import type { Outcome } from "../../evidence/event";
import type { Level } from "../../levels/level";
import type { Typing } from "./typing";

/** How many events, and how many items of the feed and of the replay at bodies, come before some point. */
export interface Counts {
  eventsBefore: number;
  feedBefore: number;
  replayBefore: number;
}

export interface OpenPart extends Counts {
  lines: number;
  /** The hash of the last line. */
  last: string | null;
  outcome: Outcome | null;
  /** These spare the seal two queries. */
  start: { position: number; bytesBefore: number };
  hasFiles: boolean;
  /** Where the latest key frame begins, if not at the start. */
  frame?: { position: number; bytesBefore: number };
  /** A random name for the part's bases as they are at this head, under which a thread may remember them. */
  bases?: string;
}

/** The whole log is cut to a level, and so is whatever comes later. */
export interface LogCut {
  level: Level;
  /** Absent for a run that never had bodies. */
  erasedAt?: string;
  /** The hashes of the end users who were erased from it. */
  users?: string[];
}

/** Where a run's log ends: all that the next append needs. Stored as JSON. */
export interface LogHead extends Counts {
  parts: number;
  open: OpenPart | null;
  isBroken: boolean;
  chunks: number;
  bytes: number;
  typing: Typing[];
  searchDocuments: number;
  /** Who writes the run, if it said, and how far it has got in units of its own, such as entries or bytes. */
  writer: string | null;
  held: number;
  /** Where no writer is named: a digest of each of the first entries, which tells a retry from another run. */
  firstEntries?: string[];
  /** A Proviras session's closing request has been stored, so another is a repeat. */
  hasClosing?: true;
  /** Its latest part came as a finished folder, and was not followed live. */
  isImported?: true;
  cut?: LogCut;
  /** The steps whose ends a file may yet revise, oldest first. */
  provisional?: [stepId: string, digest: string, endedAt: number][];
}

export function emptyHead(writer: string | null): LogHead {
  return {
    eventsBefore: 0,
    feedBefore: 0,
    replayBefore: 0,
    parts: 0,
    open: null,
    isBroken: false,
    chunks: 0,
    bytes: 0,
    typing: [],
    searchDocuments: 0,
    writer,
    held: 0,
  };
}

export function countsOf({ eventsBefore, feedBefore, replayBefore }: Counts): Counts {
  return { eventsBefore, feedBefore, replayBefore };
}
