// Every change to a run is one of these. They are plain data, so they can cross to the writer's thread.
import type { RunDraft } from "../draft/draft";
import { StaleIndex } from "../draft/stale-index";
import { markBroken } from "./broken";
import { appendEntries } from "./entries";
import { applyFacts } from "./facts";
import { appendLines, mendOutputs, sealFolder } from "./folder";
import { applyImported } from "./imported";
import { replaceIndex, reprice, requireIndex } from "./reindex";
import { actOnSilence } from "./silence";
import { keepDigests } from "./verified";

/** A handler changes only its draft, and queries only through `draft.tx`, since the draft may be thrown away. */
const HANDLERS = {
  facts: applyFacts,
  imported: applyImported,
  entries: appendEntries,
  lines: appendLines,
  seal: sealFolder,
  mend: mendOutputs,
  silence: actOnSilence,
  broken: markBroken,
  verified: keepDigests,
  reprice,
  reindex: replaceIndex,
  requireIndex,
};

type Handlers = typeof HANDLERS;
type FieldsOf<Handler> = Handler extends (draft: RunDraft, fields: infer Fields) => unknown ? Fields : never;

export type Command = { [Type in keyof Handlers]: { type: Type } & FieldsOf<Handlers[Type]> }[keyof Handlers];

/** What a command gives once it is committed. */
export type Ack<Given extends Command> = Awaited<ReturnType<Handlers[Given["type"]]>>;

// What a command without events of its own, or a stretch of a file, weighs on a commit.
const UPKEEP_EVENTS = 8;

export function applyCommand(draft: RunDraft, command: Command): Promise<unknown> {
  if (draft.stored?.isStale && command.type !== "reindex") throw new StaleIndex(draft.stored);
  return (HANDLERS[command.type] as (draft: RunDraft, fields: Command) => Promise<unknown>)(draft, command);
}

/** Whether a command makes no change through `draft.tx`. */
export function onlyReads(command: Command): boolean {
  return command.type === "lines"
    ? command.files.length === 0
    : ["facts", "imported", "entries"].includes(command.type);
}

/** About how many events' worth of work a command is. */
export function eventsIn(command: Command): number {
  switch (command.type) {
    case "facts":
      return command.facts.length;
    case "entries":
      return Math.max(1, command.entries.length);
    case "lines":
      return Math.max(1, command.lines.length + command.files.length * UPKEEP_EVENTS);
    default:
      return UPKEEP_EVENTS;
  }
}
