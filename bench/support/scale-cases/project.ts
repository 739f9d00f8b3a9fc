// The pages of one project, in which the viewer has `bodies`.
import type { AlertView, DeliveryPage } from "../../../lib/features/alerts/view";
import type { ProblemDetail, ProblemPage } from "../../../lib/features/problems/view";
import type { GroupView, ThreadPage, UserPage } from "../../../lib/features/threads/view";
import { groupBy } from "../../../lib/json/group-by";
import type { SavedView } from "../../../lib/reader/saved-views";
import { MONTH_MS, MONTH_START, problemOf, type MadeUpRun } from "../many-runs";
import { apiCase, HOUR_MS, htmlCase, iso, tally, WEEK, type Case, type Seen } from "./case";
import { listCase } from "./list";

export const PROJECT = "team-0";
export const VIEWS = ["Cut short", "Failed", "Slow"];
export const ALERT = "on-call";

const [PAGES, API] = [`/p/${PROJECT}`, `/api/projects/${PROJECT}`];

/** The id and number of runs of the first page of threads or end users. */
function latestGroups(runs: readonly MadeUpRun[], kind: "thread" | "user"): unknown[] {
  return Array.from(
    groupBy(runs.toReversed(), (run) => run[kind]),
    ([id, own]) => [id, own.length],
  ).slice(0, 50);
}

const groups = (page: readonly GroupView[]): unknown => page.map(({ id, runs }) => [id, runs]);

export function projectCases(seen: Seen): Case[] {
  const runs = seen.runs.filter(({ project }) => project === PROJECT);
  const failed = runs.filter(({ status }) => status === "failed");
  const { user, thread } = failed[0] as MadeUpRun;
  const problem = problemOf(failed[0] as MadeUpRun);
  const ofProblem = failed.filter((run) => problemOf(run) === problem);
  const threadsOfUser = new Set(runs.flatMap((run) => (run.user === user ? run.thread : [])));
  const lastDays = MONTH_START + MONTH_MS - (7 * 24 + 5.5) * HOUR_MS;
  const ofLastDays = runs.filter(({ startedAt }) => startedAt >= lastDays);

  const list = (name: string, query: string, matches: (run: MadeUpRun) => boolean): Case =>
    listCase(seen, name, `project=${PROJECT}&${query}`, (run) => run.project === PROJECT && matches(run));
  const problems = (name: string, query: string, within: readonly MadeUpRun[]): Case =>
    apiCase<ProblemPage>(
      name,
      `${API}/problems?state=open&state=returned&zone=Asia/Kolkata&${query}`,
      (page) => page.problems.map(({ id, runs }) => [id, runs]),
      [...tally(within, problemOf)]
        .sort(([left], [right]) => (String(left) < String(right) ? -1 : 1))
        .sort(([, left], [, right]) => right - left)
        .slice(0, 50),
    );
  const threads = (name: string, query: string, within: readonly MadeUpRun[]): Case =>
    apiCase<ThreadPage>(
      name,
      `${API}/threads?${query}`,
      (page) => groups(page.threads),
      latestGroups(within, "thread"),
    );
  const users = (name: string, query: string, within: readonly MadeUpRun[]): Case =>
    apiCase<UserPage>(name, `${API}/users?${query}`, (page) => groups(page.users), latestGroups(within, "user"));
  return [
    apiCase<{ views: SavedView[] }>("Saved views", "/api/views", ({ views }) => views.map(({ name }) => name), VIEWS),
    // The runs' month may be long past, and a trend is of the 14 days before `until`.
    problems("Problems", `until=${iso(MONTH_START + MONTH_MS)}`, failed),
    problems("Problems of a week", WEEK.query, failed.filter(WEEK.has)),
    htmlCase("A problem's page", `${PAGES}/problems/${problem}`, problem),
    apiCase<ProblemDetail>(
      "A problem",
      `${API}/problems/${problem}?zone=Asia/Kolkata&until=${iso(MONTH_START + MONTH_MS)}`,
      (it) => [it.runs, it.user_count, it.variants?.[0]?.run],
      [ofProblem.length, tally(ofProblem, (run) => run.user).size, ofProblem.at(-1)?.id],
    ),
    list(
      "Its latest runs",
      `problem=${problem}&limit=10`,
      (run) => run.status === "failed" && problemOf(run) === problem,
    ),
    threads("Threads", "", runs),
    threads("Threads of the last 7 days", `since=${iso(lastDays)}`, ofLastDays),
    threads("Threads of an earlier week", WEEK.query, runs.filter(WEEK.has)),
    htmlCase("A thread's page", `${PAGES}/threads/${thread}`, thread),
    threads(
      "A thread",
      `thread=${thread}`,
      runs.filter((run) => run.thread === thread),
    ),
    list("Its runs", `thread=${thread}&limit=20`, (run) => run.thread === thread),
    users("End users", "", runs),
    users("End users of the last 7 days", `since=${iso(lastDays)}`, ofLastDays),
    users("End users of an earlier week", WEEK.query, runs.filter(WEEK.has)),
    {
      ...apiCase<UserPage>(
        "A week's end users, by their runs",
        `${API}/users?sort=runs&${WEEK.query}`,
        (page) => page.users.map((each) => each.runs),
        [...tally(runs.filter(WEEK.has), (run) => run.user).values()].sort((left, right) => right - left).slice(0, 50),
      ),
      isScan: true,
    },
    threads(
      "An end user's threads",
      `user=${user}`,
      runs.filter((run) => threadsOfUser.has(run.thread)),
    ),
    htmlCase("The alerts' page", `${PAGES}/alerts`, ALERT),
    apiCase<{ alerts: AlertView[] }>(
      "Alerts",
      `${API}/alerts`,
      ({ alerts }) => alerts.map((each) => each.last_delivery?.id),
      ["0"],
    ),
    apiCase<DeliveryPage>(
      "An alert's log",
      `${API}/alerts/${ALERT}/deliveries`,
      ({ deliveries }) => deliveries.slice(0, 3).map(({ id }) => id),
      ["0", "1", "2"],
    ),
  ];
}
