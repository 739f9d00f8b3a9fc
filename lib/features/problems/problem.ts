import { actorOf, record } from "../../access/audit-log";
import type { Viewer } from "../../access/viewer";
import { transaction } from "../../db/client";
import { storable, upsertRows } from "../../db/sql";
import { Refusal } from "../../errors/refusal";
import { reaches, type Level } from "../../levels/level";
import { labelLevelsOf } from "../../reader/label-levels";
import { valuesOfProblem } from "../../reader/problem-values";
import { problemViewOf, storedProblems, type ProblemView, type StoredProblem } from "../../reader/problem-view";
import { scopeOf } from "../../reader/scope";
import { periodOf, runsIn, trendsOf } from "./counts";
import { noteQuoted, variantsOf } from "./variants";
import { MAX_VALUES, type ProblemDetail, type ProblemQuery } from "./view";

interface ProblemName {
  project: string;
  problem: string;
}

async function openProblem(viewer: Viewer, name: ProblemName, asked?: Level): Promise<[StoredProblem, Level]> {
  const level = (await scopeOf(viewer, { project: name.project, level: asked })).get(name.project) as Level;
  const [problem] = await storedProblems(name.project, storable(name.problem));
  if (problem === undefined)
    throw new Refusal(404, "not_found", "There is no such problem. One goes when the last of its runs is deleted.");
  return [problem, level];
}

export async function getProblem(viewer: Viewer, name: ProblemName, asked: ProblemQuery): Promise<ProblemDetail> {
  const [whole, level] = await openProblem(viewer, name, asked.level);
  const [{ project, id }, { since, until }] = [whole, asked];
  const period = await periodOf(project, asked);
  const problem =
    (since ?? until) === undefined
      ? whole
      : { ...whole, runs: (await runsIn(period)).get(id) ?? 0, period: { since, until } };
  const { days, trends } = await trendsOf(period, [id], asked);
  const labelLevels = await labelLevelsOf(project);
  const named = async (kind: "release" | "user"): Promise<ProblemDetail["users"]> =>
    reaches(level, labelLevels(kind))
      ? (await valuesOfProblem(problem, kind, MAX_VALUES)).map(({ value, runs }) => ({ name: value, runs }))
      : undefined;

  const variants = reaches(level, "bodies") ? await variantsOf(problem, MAX_VALUES) : undefined;
  if (variants !== undefined) noteQuoted(viewer, project, variants);
  return {
    ...(await problemViewOf(problem, level)),
    level,
    days,
    trend: trends.get(id) ?? [],
    variants,
    releases: await named("release"),
    users: await named("user"),
  };
}

/** Any member may: the decision is about what `names` shows. */
export async function decideProblem(
  viewer: Viewer,
  name: ProblemName,
  state: "open" | "resolved" | "ignored",
): Promise<ProblemView> {
  const [problem, level] = await openProblem(viewer, name);
  const { project, id } = problem;
  // Another instance's clock may be ahead, and what has been seen must not count as a return.
  const at = Math.max(Date.now(), problem.seenAt);
  await transaction(async (tx) => {
    if (state === "open") await tx.problemState.deleteMany({ where: { project, problem: id } });
    else await upsertRows(tx, "ProblemState", ["project", "problem"], [{ project, problem: id, state, at }]);
    await record(tx, actorOf(viewer), [{ action: "problem.decide", project, subject: id, detail: state }]);
  });
  if (level === "bodies") noteQuoted(viewer, project, await variantsOf(problem, 1));
  return problemViewOf({ ...problem, decided: state, decidedAt: at }, level);
}
