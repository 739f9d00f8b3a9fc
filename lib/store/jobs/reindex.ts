import { codeOf, messageOf, Refusal } from "../../errors/refusal";
import { isDatabaseUnavailable } from "../../db/unavailable";
import type { Source } from "../../sources/source";
import { RUN_DELETED } from "../draft/deleted";
import { walkRuns, type RunRow, type Walk } from "./each-run";
import type { JobKind } from "./job";

const RUNS_AT_ONCE = 16;
const MAX_NAMED_FAILURES = 100;

interface Reindexed extends Walk {
  /** The runs whose log could not be read, and the first few of them. */
  failed: { count: number; runs: { project: string; id: string; cause: string }[] };
}

async function reindex({ key, project, id, source }: RunRow): Promise<void> {
  // The write path takes long to load, and a site's first page should not wait for it.
  const [{ reindexRun }, { submit }] = await Promise.all([import("../reindex/reindex"), import("../writer/submit")]);
  const target = { project, id, source: source as Source };
  await reindexRun(key, (index) => submit(target, { type: "reindex", ...index }));
}

/** An upgrade queues this with `onlyStale`: see `emptyIndex`. */
export const reindexing: JobKind<{ project?: string; onlyStale?: true }, Reindexed> = {
  name: "reindex",
  async run(attempt) {
    const { project, onlyStale } = attempt.input;
    const failed = attempt.state?.failed ?? { count: 0, runs: [] };
    const noteFailure = ({ project, id }: RunRow, error: unknown): void => {
      if (codeOf(error) === RUN_DELETED || isDatabaseUnavailable(error)) throw error;
      if (++failed.count <= MAX_NAMED_FAILURES) failed.runs.push({ project, id, cause: messageOf(error) });
    };
    await walkRuns(attempt, {
      where: onlyStale ? { isStale: true } : { project, hidden: false },
      atOnce: RUNS_AT_ONCE,
      extra: { failed },
      visit: (run) => reindex(run).catch((error: unknown) => noteFailure(run, error)),
    });
    if (!onlyStale || failed.count === 0) return;

    // These runs have no index at all, so the job comes back to them, as when the bucket was away.
    const { total } = attempt.state as Reindexed;
    const state = { below: Number.MAX_SAFE_INTEGER, done: total - failed.count, total, failed: { count: 0, runs: [] } };
    await attempt.step(async () => ({ state, done: total, total }));
    const message = `The logs of ${failed.count} of the runs could not be read. "runglass reindex" names them.`;
    throw new Refusal(503, "logs_unreadable", message);
  },
};
