// A message's body. It is written for each attempt, from what the alert's level shows at that moment.
import { database, type Rows } from "../../db/client";
import { join, query, sql } from "../../db/sql";
import { counted } from "../../outline/counted";
import { FLAG_WORDS } from "../../outline/triage/flags";
import { problemTitle } from "../../outline/triage/problem-title";
import { labelLevelsOf } from "../../reader/label-levels";
import { viewOf } from "../../reader/view";
import { problemViewOf, storedProblems, type ProblemView } from "../../reader/problem-view";
import type { RunView } from "../../reader/run-view";
import { filterOfView } from "../../reader/saved-views";
import { runUrl, settings } from "../../site/settings";
import { boundsOfDay, zoneOf } from "./day-cost";
import { KINDS, RATE_RUNS } from "./kinds";
import { isOver, percentOf, rateOf } from "./rate";
import { headed, link, listed, plain, quote } from "./slack";
import type { ActiveAlert } from "./standing";
import { noticesStillTrue } from "./still-true";
import { memoryOf, type Detail } from "./triggers";

const MAX_LISTED = 10;

type WithUrl<View> = View & { url: string };

interface Content {
  text: string;
  count: number;
  problems?: WithUrl<ProblemView>[];
  runs?: WithUrl<RunView>[];
  failure_rate?: { percent: number; failed: number; runs: number; limit: number; percent_now: number | null };
  days?: { date: string; zone: string; cost_usd: number; limit: number }[];
  view?: { id: string; name: string };
}

export interface AlertMessage {
  text: string;
  type: string;
  timestamp: string;
  data: Omit<Content, "text"> & { alert: string; project: string; level: string };
}

interface Noticed {
  alert: ActiveAlert;
  /** The first few, with those of their runs that are still there. */
  details: Detail[];
  runs: WithUrl<RunView>[];
  /** How many others there are. */
  more: number;
}

const dollars = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD", maximumFractionDigits: 4 });

function pageUrl({ project }: ActiveAlert, path: string): string {
  return `${settings().url}/p/${project}${path}`;
}

/** The overview of one day alone. */
function dayUrl(alert: ActiveAlert, date: string): string {
  const { since, until } = boundsOfDay(alert, date);
  return pageUrl(alert, `?${new URLSearchParams({ since: since.toString(), until: until.toString() })}`);
}

/** The list of all the runs that an alert would tell of. */
function listUrl({ project, when, view }: ActiveAlert): string {
  const filter = view === null ? { project, status: when } : filterOfView(view);
  const pairs = Object.entries(filter).flatMap(([key, values]) => [values].flat().map((value) => [key, String(value)]));
  return `${settings().url}/?${new URLSearchParams(pairs)}`;
}

async function ofProblems({ alert, details, runs, more }: Noticed): Promise<Content | null> {
  const problems: WithUrl<ProblemView>[] = [];
  const lines: string[] = [];
  const told = details.filter((detail) => detail.is === "problem");
  for (const { problem: id, hasReturned } of told) {
    const [stored] = await storedProblems(alert.project, id);
    if (stored === undefined) continue;
    const problem = { ...(await problemViewOf(stored, alert.level)), url: pageUrl(alert, `/problems/${id}`) };
    const facts = [
      link(problem.url, problemTitle(problem)),
      problem.agent && plain(problem.agent),
      counted(problem.runs, "run"),
    ];
    problems.push(problem);
    lines.push(
      [...facts, hasReturned && told.length > 1 && "returned"].filter(Boolean).join(" · ") + quote(problem.message),
    );
  }
  if (problems.length === 0) return null;
  const [count, returned] = [problems.length + more, told.filter(({ hasReturned }) => hasReturned).length];
  const one = returned > 0 ? "A resolved problem has returned" : "New problem";
  const heading = count === 1 ? one : counted(count, returned > 0 ? "new or returning problem" : "new problem");
  return {
    text: listed(`${heading} in ${alert.project}`, lines, count, pageUrl(alert, "/problems")),
    count,
    problems,
    runs,
  };
}

/** A rise that is over by the time it can be told is still worth knowing of. */
function ofRate({ alert, details }: Noticed): Content | null {
  const then = details.findLast((detail) => detail.is === "rate");
  if (then === undefined) return null;
  const [now, limit] = [rateOf(memoryOf(alert).ended ?? []), alert.limit ?? 0];
  const lasts = isOver(now, limit);
  const { failed, runs } = lasts ? now : then;
  const percent = percentOf({ failed, runs });
  // After a pause the runs are counted anew.
  const percent_now = now.runs < RATE_RUNS.fewest ? null : percentOf(now);
  const since = percent_now === null ? "" : ` It is ${percent_now}% now.`;
  const facts = lasts
    ? `${failed} of the latest ${runs} runs failed, and the limit is ${limit}%.`
    : `${failed} of ${runs} runs failed, and the limit is ${limit}%.${since}`;
  const text = headed(
    `The failure rate in ${alert.project} ${lasts ? "is" : "was"} ${percent}%`,
    `${facts} ${link(pageUrl(alert, "/problems"), "See the problems")}`,
  );
  return { text, count: 1, failure_rate: { percent, failed, runs, limit, percent_now } };
}

function ofCost({ alert, details, more }: Noticed): Content | null {
  if (details.length === 0) return null;
  const [zone, limit] = [zoneOf(alert), alert.limit ?? 0];
  const days = details.flatMap((day) => (day.is === "cost" ? { date: day.date, zone, cost_usd: day.usd, limit } : []));
  const lines = days.map(
    (day) => `${link(dayUrl(alert, day.date), dollars.format(day.cost_usd))} on ${day.date} (${zone})`,
  );
  const count = days.length + more;
  return {
    text: listed(
      `A day's cost in ${alert.project} has passed ${dollars.format(limit)}`,
      lines,
      count,
      pageUrl(alert, ""),
    ),
    count,
    days,
  };
}

function lineOf(run: WithUrl<RunView>): string {
  const failure = run.status === "failed" && problemTitle({ error_class: run.error_class, step: run.failed_step });
  const facts = [run.agent, failure, ...run.flags.map((flag) => FLAG_WORDS[flag].label)];
  return (
    [link(run.url, run.title || run.id), ...facts.flatMap((fact) => (fact ? plain(fact) : []))].join(" · ") +
    quote(run.error)
  );
}

function ofRuns({ alert, runs, more }: Noticed): Content | null {
  const { when, project, view } = alert;
  if (runs.length === 0) return null;
  const count = runs.length + more;
  const named = `“${plain(view?.name ?? "")}”`;
  const [one, several] =
    when === "view"
      ? [`matches ${named}`, `match ${named}`]
      : when === "waiting"
        ? ["waits for approval", "wait for approval"]
        : ["has stalled", "have stalled"];
  const heading = `${count === 1 ? `A run ${one}` : `${counted(count, "run")} ${several}`} in ${project}`;
  return {
    text: listed(heading, runs.map(lineOf), count, listUrl(alert)),
    count,
    runs,
    ...(view && { view: { id: view.id, name: view.name } }),
  };
}

function ofTest({ when, project, level }: ActiveAlert): Content {
  const line = `“${KINDS[when].title}” in ${project} will be told here, at the level ${level}.`;
  return { text: headed("A test from Runglass", line), count: 0 };
}

async function contentOf(alert: ActiveAlert, delivery: Rows.AlertDelivery): Promise<Content | null> {
  const db = await database();
  const notices = await noticesStillTrue(alert, delivery);
  const first = notices.slice(0, MAX_LISTED);
  const keys = first.map(({ runKey }) => runKey ?? 0);
  const rows = await query<Rows.Run>(
    db,
    sql`SELECT * FROM "Run" WHERE "key" IN (${join([0, ...keys])}) AND NOT "hidden" ORDER BY "key"`,
  );
  const labelLevels = await labelLevelsOf(alert.project);
  const views = rows.map((row) => viewOf(row, alert.level, labelLevels));
  const runs = views.map((run) => ({ ...run, url: runUrl(run.project, run.id) }));
  const details = first.map(({ detail }) => detail);

  const noticed = { alert, details, runs, more: notices.length - first.length };
  if (alert.when === "new_problem") return ofProblems(noticed);
  if (alert.when === "failure_rate") return ofRate(noticed);
  if (alert.when === "daily_cost") return ofCost(noticed);
  return ofRuns(noticed);
}

/** Null if all that it was to tell of has been deleted, or is no longer so. */
export async function alertMessageOf(alert: ActiveAlert, delivery: Rows.AlertDelivery): Promise<AlertMessage | null> {
  const content = delivery.isTest ? ofTest(alert) : await contentOf(alert, delivery);
  if (content === null) return null;
  const { text, ...data } = content;
  return {
    text,
    type: `alert.${delivery.isTest ? "test" : alert.when}`,
    timestamp: new Date(delivery.createdAt).toISOString(),
    data: { alert: alert.id, project: alert.project, level: alert.level, ...data },
  };
}
