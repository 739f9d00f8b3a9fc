// The reads that are timed at two sizes, each with a check of its reply.
import assert from "node:assert/strict";
import { sha256 } from "../../lib/evidence/hash";
import type { Breakdown, Graph, Overview } from "../../lib/features/overview/view";
import type { ProblemDetail, ProblemPage } from "../../lib/features/problems/view";
import type { ThreadPage, UserPage } from "../../lib/features/threads/view";
import type { Level } from "../../lib/levels/level";
import type { RunPage } from "../../lib/reader/run-view";
import { durationOf, MONTH_MS, MONTH_START, type MadeUpRun } from "./many-runs";

const HOUR_MS = 3_600_000;

export type Levels = Record<string, Level>;

export interface Case {
  name: string;
  path: string;
  check(reply: unknown): void;
}

type Figure = (run: MadeUpRun) => number | null;

const iso = (ms: number): string => new Date(ms).toISOString();

/** `runs` are those that the viewer can see. */
export function casesFor(runs: readonly MadeUpRun[], levels: Levels): Case[] {
  const isAtBodies = (run: MadeUpRun): boolean => levels[run.project] === "bodies";
  const says = (start: string) => (run: MadeUpRun) =>
    isAtBodies(run) && run.bodyWords.some((word) => word.startsWith(start));
  const shownCost: Figure = (run) => (levels[run.project] === "names" ? null : run.cost);
  const newestFirst = runs.toReversed();
  const list = (
    name: string,
    query: string,
    matches: (run: MadeUpRun) => boolean,
    figure: Figure = () => null,
  ): Case => ({
    name,
    path: `/api/runs?${query}`,
    check(reply) {
      const expected = newestFirst.filter(matches).sort((left, right) => (figure(right) ?? -1) - (figure(left) ?? -1));
      assert.ok(expected.length > 0, name);
      assert.deepEqual(
        (reply as RunPage).runs.map(({ id }) => id),
        expected.slice(0, 50).map(({ id }) => id),
        name,
      );
    },
  });
  const overview = (name: string, since: number, hours: number, step: string): Case => ({
    name,
    path: `/api/projects/team-1/overview?since=${iso(since)}&until=${iso(since + hours * HOUR_MS)}&step=${step}`,
    check(reply) {
      const { total, agent } = reply as Overview;
      const within = runs.filter(
        ({ project, startedAt }) => project === "team-1" && startedAt >= since && startedAt < since + hours * HOUR_MS,
      );
      const durations = within.flatMap((run) => durationOf(run) ?? []).sort((left, right) => left - right);
      assert.equal(total.runs, within.length);
      assert.equal(
        agent.reduce((sum, each) => sum + each.runs, 0),
        within.length,
      );
      assert.equal(total.cost_usd, within.reduce((sum, { cost }) => sum + cost, 0) / 1e9);
      assert.ok(Math.abs(Number(total.p95_ms) / Number(durations[Math.ceil(durations.length * 0.95) - 1]) - 1) <= 0.05);
    },
  });
  // As the page asks for a week in Kolkata, whose days begin on the half hour.
  const weekFrom = MONTH_START + 7 * 24 * HOUR_MS - 5.5 * HOUR_MS;
  const weekTo = weekFrom + 7 * 24 * HOUR_MS;
  const week = `since=${iso(weekFrom)}&until=${iso(weekTo)}`;
  const inWeek = runs.filter(({ startedAt }) => startedAt >= weekFrom && startedAt < weekTo);
  const ofWeek = <Reply>(name: string, path: string, counts: (reply: Reply) => { runs: number }[]): Case => ({
    name,
    path: `${path}${week}`,
    check(reply) {
      const counted = counts(reply as Reply).reduce((sum, each) => sum + each.runs, 0);
      assert.equal(counted, inWeek.length, name);
    },
  });
  const ofTeam = runs.filter(({ project }) => project === "team-0");
  const total = (rows: { runs: number }[]): number => rows.reduce((sum, each) => sum + each.runs, 0);
  const page = <Reply>(name: string, path: string, found: (reply: Reply) => unknown, expected: unknown): Case => ({
    name,
    path: `/api/projects/team-0/${path}`,
    check: (reply) => assert.equal(found(reply as Reply), expected, name),
  });
  const failed = ofTeam.filter(({ status }) => status === "failed");
  const { agent, tools, user, thread } = failed[0] as MadeUpRun;
  const problem = sha256(agent + tools[0]).slice(0, 16);
  const old = runs.find(isAtBodies) as MadeUpRun;
  const middle = MONTH_START + MONTH_MS / 2;
  return [
    list("List", "", () => true),
    list("List, from two weeks back", `until=${iso(middle)}`, (run) => run.startedAt < middle),
    list("Filter: failed", "status=failed", (run) => run.status === "failed"),
    list("Filter: the few that are running", "status=running", (run) => run.status === "running"),
    list(
      "Filter: agent and model",
      "agent=agent1&model=model2",
      (run) => run.agent === "agent1" && run.model === "model2",
    ),
    list("Filter: tag", "tag=tag3", (run) => isAtBodies(run) && run.tag === "tag3"),
    list("Filter: a tool of 1 run in 1,000", "tool=escalate", (run) => run.tools.includes("escalate")),
    list("Sort by cost", "sort=cost", () => true, shownCost),
    list("Sort by duration, for one model", "sort=duration&model=model1", (run) => run.model === "model1", durationOf),
    list("Search: a word of every run", "q=order", says("order")),
    list("Search: two words, of 1 run in 20", "q=order+refund", says("refund")),
    list("Search: a word of one run", `q=${old.bodyWords[4]}`, (run) => run === old),
    list("Search: a run's id", `q=${old.id}`, (run) => run === old),
    list("Search: a step's id", `q=${old.stepId}`, (run) => run === old),
    list("Search, sorted by cost", "q=refund&sort=cost", says("refund"), shownCost),
    list("Search: the start of 111 common words", "q=word1", says("word1")),
    list("Search: the start of 256 common words", "q=wor", says("wor")),
    list("Search: the start of a word for each ninth run", "q=a1", says("a1")),
    list("Search: the start of 500 words, each of one old run", "q=legacy", says("legacy")),
    overview("Overview: 24 hours", middle + 5 * HOUR_MS, 24, "hour"),
    overview("Overview: 30 days, five hours from UTC", MONTH_START + 5 * HOUR_MS, 30 * 24, "day"),
    ofWeek<Overview>(
      "Overview: all projects, a week in Kolkata",
      "/api/overview?zone=Asia/Kolkata&",
      (it) => it.series,
    ),
    ofWeek<Breakdown>("Overview: by model", "/api/overview/breakdown?by=model&", (it) => it.rows),
    ofWeek<Breakdown>("Overview: by release", "/api/overview/breakdown?by=release&", (it) => it.rows),
    ofWeek<Graph>("Overview: the graph", "/api/overview/graph?", (it) => it.nodes.filter(({ kind }) => kind === "run")),
    page<ProblemPage>("Problems", "problems?limit=200", (it) => total(it.problems), failed.length),
    page<ProblemDetail>(
      "A problem",
      `problems/${problem}`,
      (it) => it.runs,
      failed.filter((run) => run.agent === agent && run.tools[0] === tools[0]).length,
    ),
    list(
      "A problem's runs",
      `project=team-0&problem=${problem}`,
      (run) => run.project === "team-0" && run.status === "failed" && run.agent === agent && run.tools[0] === tools[0],
    ),
    page<ThreadPage>("A thread", `threads?thread=${thread}`, (it) => it.threads[0]?.id, thread),
    list(
      "A thread's runs",
      `project=team-0&thread=${thread}`,
      (run) => run.project === "team-0" && run.thread === thread,
    ),
    page<ThreadPage>("Threads", "threads", (it) => it.threads[0]?.id, ofTeam.at(-1)?.thread),
    page<UserPage>("End users", "users", (it) => it.users[0]?.id, ofTeam.at(-1)?.user),
    page<ThreadPage>(
      "An end user's threads",
      `threads?user=${user}`,
      (it) => it.threads.length,
      new Set(ofTeam.filter((run) => run.user === user).map(({ thread }) => thread)).size,
    ),
  ];
}
