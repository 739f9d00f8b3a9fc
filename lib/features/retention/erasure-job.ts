// An erasure replaces its runs one at a time, and every so often removes the rows that they had.
import { noteDeletion } from "../../access/change";
import { eraseReasons } from "../../access/requests/reasons";
import { database, type Tx } from "../../db/client";
import { notifyHere, notifyOthers } from "../../db/notifications";
import { siteSecrets } from "../../db/site-secrets";
import { lockRuns } from "../../store/draft/lock";
import { currentRuns } from "../../store/erasure/current-runs";
import type { Attempt, JobKind, Progress } from "../../store/jobs/job";
import { queueDailyScrub, queueScrub } from "../../store/jobs/scrub";
import { purgeRuns, RUNS_AT_ONCE } from "../../store/removal/purge";
import { recordRemoval, stillChosen, type Order, type RemovalResult } from "./order";

export interface ErasureOrder extends Order {
  /** By project, the hash of the end user who is erased. */
  users?: [project: string, hash: string][];
}

export interface Erased extends RemovalResult {
  /** How many of the order's runs have had their turn. */
  next: number;
  /** The keys of the replaced runs whose rows are still there. */
  formerKeys: number[];
}

interface Target {
  project: string;
  key: number;
  of: number | null;
}

class Erasure {
  private readonly targets: Target[];

  constructor(private readonly attempt: Attempt<ErasureOrder, Erased>) {
    this.targets = attempt.input.targets.flatMap(({ project, keys }) =>
      keys.map((key) => ({ project, key, of: key === keys.at(-1) ? null : keys.length })),
    );
  }

  async run(): Promise<void> {
    for (let target; (target = this.targets[this.state.next]) !== undefined;) {
      await this.erase(target);
      if (this.state.formerKeys.length >= RUNS_AT_ONCE) await this.purge();
    }
    await this.purge();
    const queue = this.attempt.input.isRetention ? queueDailyScrub : queueScrub;
    await this.attempt.step(async (tx) => this.progress({ scrubJob: await queue(tx) }));
  }

  private get state(): Erased {
    return this.attempt.state ?? { next: 0, entries: [], formerKeys: [] };
  }

  private progress(change: Partial<Erased> = {}): Progress<Erased> {
    const state = { ...this.state, ...change };
    return { state, done: state.next, total: this.targets.length };
  }

  private async pass(tx: Tx, target: Target, erased: number[]): Promise<Progress<Erased>> {
    const { next, entries, formerKeys } = this.state;
    return this.progress({
      next: next + 1,
      entries: await recordRemoval(tx, "runs.erase", this.attempt.input, target, entries, erased.length),
      formerKeys: [...formerKeys, ...erased],
    });
  }

  /** It comes back without passing the run if another erasure has just replaced that, so the run gets a new turn. */
  private async erase(target: Target): Promise<void> {
    const { attempt } = this;
    const { project, key } = target;
    const db = await database();
    const [current] = await stillChosen(db, attempt.input, project, await currentRuns(db, project, [key]));
    const run = current && (await db.run.findUnique({ where: { key: current.key, id: current.id } }));
    if (run === null) return;
    if (run === undefined || (attempt.input.isRetention && run.storedLevel !== null))
      return void (await attempt.step((tx) => this.pass(tx, target, [])));

    // The write path takes long to load, and a site's first page should not wait for it.
    const { Rewrite } = await import("../../store/erasure/rewrite");
    const users = attempt.input.users?.flatMap(([of, hash]) => (of === project ? hash : []));
    const rewrite = new Rewrite(run, await siteSecrets(), users);
    let topics: string[] | undefined;
    while (topics === undefined) {
      await rewrite.read();
      await attempt.step(async (tx) => {
        await lockRuns(tx, [rewrite.topic]);
        const result = await rewrite.write(tx);
        if (result === null) return this.progress();
        topics = result === "moved" ? [] : result.topics;
        if (result === "moved") return this.progress();
        await eraseReasons(tx, project, [run.id]);
        await notifyOthers(tx, topics);
        return this.pass(tx, target, [result.formerKey]);
      });
    }
    notifyHere(topics);
  }

  private async purge(): Promise<void> {
    const { formerKeys, entries } = this.state;
    if (formerKeys.length === 0) return;
    await this.attempt.step(async (tx) => {
      for (const { project } of entries) await noteDeletion(tx, project);
      return this.progress();
    });
    await purgeRuns(formerKeys);
    await this.attempt.step(async () => this.progress({ formerKeys: [] }));
  }
}

export const erasing: JobKind<ErasureOrder, Erased> = {
  name: "erase",
  atOnce: 2,
  run: (attempt) => new Erasure(attempt).run(),
};
