import assert from "node:assert/strict";
import type { Breakdown, Graph, Overview, ScoreFigures } from "../../../lib/features/overview/view";
import { durationOf, MONTH_MS, MONTH_START, type MadeUpRun } from "../many-runs";
import { apiCase, HOUR_MS, htmlCase, periodOf, tally, WEEK, type Case, type Seen } from "./case";

const sum = (numbers: readonly number[]): number => numbers.reduce((total, each) => total + each, 0);
const counts = (rows: { name: string | null; runs: number }[]): unknown =>
  new Map(rows.map(({ name, runs }) => [name, runs]));

export function overviewCases({ runs, levels }: Seen): Case[] {
  const priced = (some: readonly MadeUpRun[]): MadeUpRun[] => some.filter(({ project }) => levels[project] !== "names");
  const overview = (name: string, query: string, within: readonly MadeUpRun[]): Case => ({
    name,
    path: `/api/overview?${query}`,
    check(reply) {
      const { total, series, agent } = JSON.parse(reply) as Overview;
      const durations = within.flatMap((run) => durationOf(run) ?? []).sort((left, right) => left - right);
      assert.equal(sum(series.map((step) => step.runs)), within.length, name);
      assert.deepEqual(
        counts(agent),
        tally(within, (run) => run.agent),
        name,
      );
      assert.equal(total.cost_usd, sum(priced(within).map(({ cost }) => cost)) / 1e9, name);
      assert.ok(Math.abs(Number(total.p95_ms) / Number(durations[Math.ceil(durations.length * 0.95) - 1]) - 1) <= 0.05);
    },
  });
  const ofOne = (name: string, since: number, hours: number, steps: string): Case => {
    const { query, has } = periodOf(since, hours);
    return overview(
      name,
      `project=team-1&${steps}&${query}`,
      runs.filter((run) => run.project === "team-1" && has(run)),
    );
  };
  const inWeek = runs.filter(WEEK.has);
  const inKolkata = `zone=Asia/Kolkata&${WEEK.query}`;
  const atBodies = (label: "release" | "user" | "customer") => (run: MadeUpRun) =>
    levels[run.project] === "bodies" ? run[label] : null;
  const breakdown = (name: string, by: string, nameOf: (run: MadeUpRun) => string | null): Case => ({
    name,
    path: `/api/overview/breakdown?by=${by}&${WEEK.query}`,
    check(reply) {
      const [{ count, rows }, expected] = [JSON.parse(reply) as Breakdown, tally(inWeek, nameOf)];
      assert.deepEqual([count, rows.length], [expected.size, Math.min(100, expected.size)], name);
      for (const row of rows) assert.equal(row.runs, expected.get(row.name), name);
    },
  });
  const scores = priced(inWeek).flatMap(({ accuracy }) => accuracy ?? []);
  return [
    htmlCase("The overview's page", "/overview", "Overview"),
    ofOne("Overview of one project: 24 hours", MONTH_START + MONTH_MS / 2 + 5 * HOUR_MS, 24, "step=hour"),
    ofOne("Overview of one project: 30 days in Bogotá", MONTH_START + 5 * HOUR_MS, 30 * 24, "zone=America/Bogota"),
    overview("Overview of all: a week in Kolkata", inKolkata, inWeek),
    apiCase<ScoreFigures>(
      "Its scores",
      `/api/overview/scores?${inKolkata}`,
      (reply) =>
        reply.scores.map(({ count, mean, series }) => [count, sum(series.map((step) => step.count)), mean?.toFixed(9)]),
      [[scores.length, scores.length, (sum(scores) / scores.length).toFixed(9)]],
    ),
    breakdown("By model", "model", (run) => run.model),
    breakdown("By release", "release", atBodies("release")),
    breakdown("By project", "project", (run) => run.project),
    apiCase<Graph>(
      "The agent's graph",
      `/api/overview/graph?${WEEK.query}`,
      ({ nodes, edges }) => [
        counts(nodes.filter(({ kind }) => kind === "run")),
        edges.find(({ kind }) => kind === "next")?.count,
      ],
      [tally(inWeek, (run) => run.agent), inWeek.length],
    ),
    ...[
      breakdown("A week by end user", "user", atBodies("user")),
      breakdown("A week by a key of metadata", "metadata.customer", atBodies("customer")),
      overview(
        "A week's overview, filtered by model",
        `model=model1&${inKolkata}`,
        inWeek.filter((run) => run.model === "model1"),
      ),
    ].map((each) => ({ ...each, isScan: true })),
  ];
}
