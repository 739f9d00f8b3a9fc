import type { Viewer } from "../../access/viewer";
import type { Level } from "../../levels/level";
import {
  PROBLEM_STATES,
  problemViewOf,
  problemStateOf,
  storedProblems,
  type StoredProblem,
} from "../../reader/problem-view";
import { scopeOf } from "../../reader/scope";
import { periodOf, runsIn, trendsOf } from "./counts";
import { noteQuoted, variantsOf } from "./variants";
import type { ProblemPage, ProblemsQuery } from "./view";

type Place = Pick<StoredProblem, "runs" | "id">;

function compare(left: Place, right: Place): number {
  return right.runs - left.runs || Number(left.id > right.id) - Number(left.id < right.id);
}

function placeOf(cursor: string): Place {
  const [runs, id = ""] = cursor.split("-");
  return { runs: Number(runs), id };
}

/** A project's problems that have runs in the period, the commonest first. */
export async function listProblems(viewer: Viewer, project: string, asked: ProblemsQuery): Promise<ProblemPage> {
  const level = (await scopeOf(viewer, { project, level: asked.level })).get(project) as Level;
  const period = await periodOf(project, asked);
  const { since, until } = asked;
  const counted = (since ?? until) === undefined ? null : await runsIn(period);
  const all = (await storedProblems(project))
    .map((problem) =>
      counted === null ? problem : { ...problem, runs: counted.get(problem.id) ?? 0, period: { since, until } },
    )
    .filter(({ runs }) => runs > 0);

  const [states, after] = [[asked.state ?? PROBLEM_STATES].flat(), asked.cursor && placeOf(asked.cursor)];
  const wanted = all.filter((each) => states.includes(problemStateOf(each)) && (!after || compare(after, each) < 0));
  const page = wanted.sort(compare).slice(0, asked.limit);
  const last = wanted.length > page.length ? page.at(-1) : undefined;
  const { days, trends } = await trendsOf(
    period,
    page.map(({ id }) => id),
    asked,
  );
  if (level === "bodies")
    noteQuoted(viewer, project, (await Promise.all(page.map((problem) => variantsOf(problem, 1)))).flat());
  const counts = PROBLEM_STATES.map((state) => [state, all.filter((each) => problemStateOf(each) === state).length]);
  return {
    level,
    days,
    counts: Object.fromEntries(counts) as ProblemPage["counts"],
    problems: await Promise.all(
      page.map(async (problem) => ({ ...(await problemViewOf(problem, level)), trend: trends.get(problem.id) ?? [] })),
    ),
    next_cursor: last === undefined ? null : `${last.runs}-${last.id}`,
  };
}
