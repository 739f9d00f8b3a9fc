import type { Source } from "../../sources/source";
import { walkRuns, type Walk } from "../../store/jobs/each-run";
import type { JobKind } from "../../store/jobs/job";
import { submit } from "../../store/writer/submit";

const RUNS_AT_ONCE = 64;

/** Each run takes the prices of the moment when it is written, so jobs for one model may overlap. */
export const repricing: JobKind<{ model: string }, Walk> = {
  name: "reprice",
  run(attempt) {
    const { model } = attempt.input;
    const withSnapshots = [{ value: model }, { value: { startsWith: `${model}-20` } }];
    return walkRuns(attempt, {
      where: { labels: { some: { kind: { in: ["model", "hidden model"] }, OR: withSnapshots } } },
      atOnce: RUNS_AT_ONCE,
      extra: {},
      visit: ({ project, id, source }) => submit({ project, id, source: source as Source }, { type: "reprice" }),
    });
  },
};
