// One run of a coding agent: its own log, and those of its sub-agents.
import type { StepItem } from "../../../sources/files/item";
import { Dialogue, type Speaker } from "../../../sources/files/logs/dialogue";
import type { LogReader } from "../../../sources/files/logs/log-format";
import { readerBeside } from "./find-files";
import type { LogFile } from "./identify";
import type { RecordFile } from "./records";
import { eachRecord, type OnFault } from "./each-record";

interface Part {
  file: LogFile;
  records: RecordFile;
  dialogue: Dialogue;
  reader: LogReader;
  /** What a copy of each of its lines would be known by. */
  history: Set<string>;
  caller?: Part;
}

/** A log and its sub-agents', each after its parent, and the logs that it may have begun as a copy of. */
export interface Family {
  main: LogFile;
  subagents: LogFile[];
  origins: LogFile[];
}

function isEarlier(left: LogFile, right: LogFile): boolean {
  return (
    (left.head.rank - right.head.rank || left.createdAt - right.createdAt || (left.path < right.path ? -1 : 1)) < 0
  );
}

/** A sub-agent whose parent's log is missing heads a family of its own. */
export function familiesOf(logs: readonly LogFile[]): Family[] {
  const byId = new Map(logs.toReversed().map((log) => [log.head.id, log]));
  const groups = new Map<string, LogFile[]>();
  const join = (key: string, log: LogFile): unknown => groups.get(key)?.push(log) ?? groups.set(key, [log]);
  for (const log of logs) {
    if (log.head.parent !== undefined) join(`parent ${log.head.parent}`, log);
    if (log.head.lineage !== undefined) join(`lineage ${log.head.lineage}`, log);
  }
  const mains = logs.filter(({ head }) => !byId.has(head.parent ?? ""));
  return mains.map((main) => {
    const members = new Set([main]);
    for (const { head } of members) {
      const children = groups.get(`parent ${head.id}`) ?? [];
      for (const child of children.sort((left, right) => (left.head.startedAt ?? 0) - (right.head.startedAt ?? 0)))
        members.add(child);
    }
    const { copiedFrom, forkOf, lineage } = main.head;
    // Reading every relative of every fork is slow, so it is kept for forks whose lines do not name their origins.
    const relatives = (copiedFrom ? [] : groups.get(`lineage ${lineage}`))?.filter((log) => isEarlier(log, main)) ?? [];
    const named = (copiedFrom ?? [forkOf]).flatMap((id = "") => byId.get(id) ?? []);
    const origins = [...new Set([...named, ...relatives.sort((a, b) => (isEarlier(a, b) ? -1 : 1))])];
    return { main, subagents: [...members].slice(1), origins: origins.filter(({ head }) => head.id !== main.head.id) };
  });
}

/** Reads a family's logs as far as they go, and then what they gain. The same lines always give the same steps. */
export class Session {
  private readonly parts = new Map<string, Part>();

  constructor(private readonly onFault: OnFault) {}

  /** The time of the latest line so far, in milliseconds. */
  get activeAt(): number | undefined {
    return Math.max(0, ...Array.from(this.parts.values(), ({ dialogue }) => (dialogue.now ?? 0) / 1000)) || undefined;
  }

  isRewritten(): boolean {
    return [...this.parts.values()].some(({ records }) => records.isRewritten());
  }

  /** The steps of the lines that are new. With `isQuiet`, nothing more is expected, so every sub-agent gets a place. */
  async *read({ main, subagents, origins }: Family, isQuiet: () => boolean): AsyncGenerator<StepItem> {
    const top = this.parts.get(main.path) ?? this.open(main, main.head.id, await this.historyOf(main, origins));
    top.dialogue.about.parentRun = main.head.forkOf ?? origins[0]?.head.id;
    yield* this.readPart(top);
    for (const file of subagents) {
      const part = this.parts.get(file.path) ?? this.place(file, top, isQuiet());
      if (part !== undefined) yield* this.readPart(part);
    }
    const isSilent = isQuiet();
    const others = [...this.parts.values()].flatMap((part) => (part === top ? [] : part.dialogue));
    if (others.length === subagents.length) top.reader.checkTotal?.(others, isSilent);
    const isAllOver = isSilent || top.reader.hasExited === true;
    for (const { file, dialogue, reader, caller } of [...this.parts.values()].reverse()) {
      const isDone = dialogue.seemsIdle || caller?.reader.hasReturned?.(file.head) === true;
      const stop = isAllOver && !isDone ? reader.stopsIn() : undefined;
      yield* stop ? dialogue.takeUnfinished(stop) : dialogue.takeAtEnd(isAllOver || isDone);
    }
  }

  private async historyOf(main: LogFile, origins: readonly LogFile[]): Promise<Set<string>> {
    const isGuess = main.head.copiedFrom === undefined;
    const history = new Set<string>();
    for (const file of origins) {
      const keys = eachRecord(
        file.open(),
        true,
        // What that log only copied may be this one's own, where the order of forks is a guess.
        (record) => (isGuess && file.format.originOf?.(record) ? [] : [file.format.historyKey(record, file.head)]),
        () => {},
      );
      for await (const key of keys) if (key !== undefined) history.add(key);
    }
    return history;
  }

  private open(
    file: LogFile,
    runId: string,
    inherited: ReadonlySet<string>,
    place?: Pick<Speaker, "parentId" | "reportedFailure">,
  ): Part {
    const { head, format } = file;
    const dialogue = new Dialogue({ runId, scope: head.id, agent: head.agent, ...place });
    const reader = format.open(dialogue, { head, inherited, readBeside: readerBeside(file) });
    const part = { file, records: file.open(), dialogue, reader, history: new Set<string>() };
    this.parts.set(file.path, part);
    return part;
  }

  /** A step cannot move, so a sub-agent waits while its parent's log may yet name the call that started it. */
  private place(file: LogFile, top: Part, isQuiet: boolean): Part | undefined {
    const { head, format } = file;
    const parts = [...this.parts.values()];
    const parent = parts.find((part) => part.file.head.id === head.parent);
    if (parent === undefined) return undefined;
    const openUnder = (caller: Part, parentId: string): Part => {
      const reportedFailure: Speaker["reportedFailure"] = (...span) => caller.reader.failureOf?.(head, ...span);
      const part = this.open(file, top.dialogue.speaker.runId, parent.history, { parentId, reportedFailure });
      return Object.assign(part, { caller });
    };

    for (const caller of parts) {
      const call = caller.reader.callOf(head);
      if (call !== undefined && caller.dialogue.hasCalled(call))
        return openUnder(caller, caller.dialogue.idOf("tool", call));
    }
    const { waitingFor, now = 0, seemsIdle } = parent.dialogue;
    const isBehind = now < (head.startedAt ?? 0) && (!seemsIdle || head.callId !== undefined);
    if (!isQuiet && (isBehind || waitingFor.some((tool = "") => format.spawners.includes(tool)))) return undefined;
    const turn = parent.dialogue.turnAt(head.startedAt);
    return turn === undefined ? undefined : openUnder(parent, turn);
  }

  private readPart({ file, records, dialogue, reader, history }: Part): AsyncGenerator<StepItem> {
    return eachRecord(
      records,
      true,
      (record) => {
        const key = file.format.historyKey(record, file.head);
        if (key !== undefined) history.add(key);
        reader.read(record);
        return dialogue.take();
      },
      this.onFault,
    );
  }
}
