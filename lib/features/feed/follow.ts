// Catching up, resuming and following are the same loop: read a page, and at the log's end wait for more.
import { setImmediate as nextTurn } from "node:timers/promises";
import { levelOnRun } from "../../access/levels";
import type { Viewer } from "../../access/viewer";
import { watchAccess } from "../../access/watch";
import { database } from "../../db/client";
import { Refusal } from "../../errors/refusal";
import { reaches, type Level } from "../../levels/level";
import { openRun, type OpenedRun } from "../../reader/open-run";
import { verifyParts, type RunIdentity } from "../../store/verify/verify-part";
import { doesNotVerify } from "../../reader/problems";
import { problemsIn } from "../../evidence/problem";
import type { RunName } from "../../evidence/run-id";
import { runTopic } from "../../db/topics";
import { Audience } from "./audience";
import { logIdOf } from "./log-id";
import { doneNumber, type FeedView } from "./numbering";
import { cursorAfter, type Cursor, type FeedPage, type Pass } from "./page";
import { droppableStream, droppedStream, type ByteStream, type Drop, type WriteBytes } from "./stream";

export interface FeedRequest extends Omit<FeedView, "level" | "masked"> {
  level?: Level;
  after: number;
  /** The log that the first `after` items came from. */
  log?: string;
  /** Stay open after the last `done`, for a later part. */
  stay: boolean;
  unverified: boolean;
}

export interface RunStream extends ByteStream {
  log: string;
}

interface Reading {
  run: RunIdentity;
  view: FeedView;
  request: FeedRequest;
  /** Every closed part up to this one that has items to send has been verified. */
  verifiedThrough: number;
  lastPart: number;
}

type SentPage = Pick<FeedPage, "next" | "state"> & { taken: ReturnType<WriteBytes> };

async function whyGone({ project, id }: RunIdentity): Promise<"rewritten" | "deleted"> {
  const isBuried = await (await database()).tombstone.findUnique({ where: { project_id: { project, id } } });
  return isBuried ? "deleted" : "rewritten";
}

async function writeItems(
  { run, view, request, verifiedThrough, lastPart }: Reading,
  write: WriteBytes,
  stop: AbortSignal,
  drop: Drop,
): Promise<void> {
  const audience = Audience.join(run);
  const pass: Pass = { lastPart };

  /** A function of its own, so that nothing holds on to a large page while its reader is slow. */
  async function beginPage(cursor: Cursor, isCaughtUp: boolean): Promise<SentPage | undefined> {
    const { bytes, closed, next, state } = await audience.page(view, cursor, pass, isCaughtUp);
    if (state === "gone") return void drop(await whyGone(run));
    if (closed !== null && closed.last > verifiedThrough) {
      const failure = await verifyParts(run, Math.max(closed.first, verifiedThrough + 1), closed.last);
      if (failure !== null) return void drop("broken");
      verifiedThrough = closed.last;
    }
    return { next, state, taken: bytes.length > 0 ? write(bytes) : undefined };
  }

  try {
    let cursor = await cursorAfter(run, view, request.after);
    let isCaughtUp = false;
    while (!stop.aborted && cursor.part <= lastPart) {
      const seen = audience.signal.version;
      const page = await beginPage(cursor, isCaughtUp);
      if (page === undefined) return;
      if (page.taken !== undefined) await page.taken;
      cursor = page.next;

      if (page.state === "ended" && !request.stay) return;
      if (page.state === "more") await nextTurn();
      else await audience.signal.after(seen, stop);
      isCaughtUp ||= page.state !== "more";
    }
  } finally {
    audience.leave();
  }
}

/** Verifies every closed part that has items to send, so that a refusal comes before the first of them. */
async function verifyAhead({ row, parts, level }: OpenedRun, view: FeedView, after: number): Promise<number> {
  const broken = parts.find(({ evidence }) => evidence === "broken");
  if (broken !== undefined) throw doesNotVerify(row, broken.number, problemsIn(broken.problems), level);
  const closed = parts.filter(({ evidence }) => evidence !== "open");
  const last = closed.at(-1)?.number ?? 0;
  const first = closed.find((part) => doneNumber(view, part) > after)?.number;
  const failure = first === undefined ? null : await verifyParts(row, first, last);
  if (failure !== null) throw doesNotVerify(row, failure.part, failure.problems, level);
  return last;
}

/** A run's feed or replay, or null if the reader already has the last `done`. */
export async function followRun(viewer: Viewer, name: RunName, request: FeedRequest): Promise<RunStream | null> {
  const opened = await openRun(viewer, name, request.level);
  const { row, parts, level } = opened;
  if (request.level === undefined && (request.route === "feed" || request.after > 0)) {
    throw new Refusal(
      400,
      "level_required",
      `Items are numbered differently at each level, so name one: add ?level=${level}.`,
    );
  }
  const log = await logIdOf(row.key);
  if (request.after > 0 && (request.log ?? log) !== log) return { ...droppedStream(request.format, "rewritten"), log };

  const last = parts.at(-1);
  const isOpen = last?.evidence === "open";
  if (isOpen && request.route === "replay") {
    throw new Refusal(
      409,
      "run_open",
      "This run has not been sealed yet, so it cannot be verified and replayed. Follow its feed instead.",
    );
  }

  const view: FeedView = {
    route: request.route,
    level,
    omitPayloads: request.omitPayloads,
    onlyNew: request.onlyNew,
    format: request.format,
    masked: viewer.kind === "link",
  };
  const verifiedThrough = request.unverified ? Infinity : await verifyAhead(opened, view, request.after);
  if (last !== undefined && !isOpen && !request.stay && request.after >= doneNumber(view, last)) return null;

  const run: RunIdentity = { key: row.key, project: row.project, id: row.id, source: row.source };
  const isAllowed = async (): Promise<boolean> => reaches(await levelOnRun(viewer, name), level);
  const stream = droppableStream(
    view.format,
    (drop) => watchAccess(viewer, `${runTopic(name)} ${level}`, isAllowed, () => drop("access")),
    (write, stop, drop) =>
      writeItems(
        { run, view, request, verifiedThrough, lastPart: view.route === "replay" ? parts.length : Infinity },
        write,
        stop,
        drop,
      ),
  );
  return { ...stream, log };
}
