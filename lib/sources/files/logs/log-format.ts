import type { FileSource } from "../../source";
import type { Micros } from "../../fact";
import type { Fields, ReadBeside } from "../item";
import type { Dialogue, LoggedFailure, Unfinished } from "./dialogue";

/** What the first lines of a log say about it. */
export interface LogPreamble {
  id: string;
  /** For a sub-agent's log, the id of the log that started it. */
  parent?: string;
  agent: string;
  cwd?: string;
  startedAt?: Micros;
  /** The log whose history this one began as a copy of, where it says. */
  forkOf?: string;
  /** Every log that its copied lines name. A fork of a fork has several, and `forkOf` is the last. */
  copiedFrom?: string[];
  /** Logs that may be copies of one another have the same `lineage`. One of a lower `rank` is the earlier. */
  lineage?: string;
  rank: number;
  /** For a sub-agent, the call that started it, or else the words that it was given. */
  callId?: string;
  prompt?: string;
}

export interface LogOptions {
  head: LogPreamble;
  /** The `historyKey` of each line of the logs that this one may have copied from. */
  inherited: ReadonlySet<string>;
  readBeside: ReadBeside;
}

export interface LogReader {
  read(record: Fields): void;
  /** The id of the tool call in this log that started a sub-agent, if the lines so far tell. */
  callOf(child: LogPreamble): string | undefined;
  /** Whether this log has a sub-agent's result, where that agent's own log may not show its end. */
  hasReturned?(child: LogPreamble): boolean;
  /** The failure in a sub-agent's first result between two times. It has a result for each time that it was set to work. */
  failureOf?(child: LogPreamble, since?: Micros, until?: Micros): LoggedFailure | undefined;
  /** The last line says that the program has exited. */
  hasExited?: boolean;
  /** What the lines so far are in the middle of. Undefined where they may well be the whole of a turn. */
  stopsIn(): Unfinished | undefined;
  /** Notes calls that the agent's own total proves, and that neither this log nor those of its sub-agents hold. */
  checkTotal?(subagents: readonly Dialogue[], isQuiet: boolean): void;
}

/** A kind of log that grows line by line. */
export interface LogFormat {
  source: FileSource;
  /** The tools that start sub-agents. */
  spawners: readonly string[];
  /** Undefined unless this line shows the file to be such a log. `name` is the file's, without its ending. */
  headOf(record: Fields, name: string, readBeside: ReadBeside): LogPreamble | undefined;
  /** For a copy whose first line does not say so: the log that this line came from, null if none, undefined if it cannot tell. */
  originOf?(record: Fields): string | null | undefined;
  /** What a copy of this line would be known by, if it is the log's own. */
  historyKey(record: Fields, head: LogPreamble): string | undefined;
  open(dialogue: Dialogue, options: LogOptions): LogReader;
}
