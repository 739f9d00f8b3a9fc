import assert from "node:assert/strict";
import type { RunPage } from "../../../lib/reader/run-view";
import { durationOf, MONTH_MS, MONTH_START, type MadeUpRun } from "../many-runs";
import { apiCase, htmlCase, iso, type Case, type Seen } from "./case";

type Matches = (run: MadeUpRun) => boolean;
type Figure = (run: MadeUpRun) => number | null;

export function listCase({ runs }: Seen, name: string, query: string, matches: Matches, figure?: Figure): Case {
  return {
    name,
    path: `/api/runs?${query}`,
    check(reply) {
      const expected = runs.filter(matches).reverse();
      if (figure) expected.sort((left, right) => (figure(right) ?? -1) - (figure(left) ?? -1));
      assert.ok(expected.length > 0, name);
      assert.deepEqual(
        (JSON.parse(reply) as RunPage).runs.map(({ id }) => id),
        expected.slice(0, Number(new URLSearchParams(query).get("limit") ?? 50)).map(({ id }) => id),
        name,
      );
    },
  };
}

export function listCases(seen: Seen): Case[] {
  const { runs, levels } = seen;
  const list = listCase.bind(null, seen);
  const isAtBodies: Matches = (run) => levels[run.project] === "bodies";
  const hasUsage: Matches = (run) => levels[run.project] !== "names";
  const says =
    (start: string): Matches =>
    (run) =>
      isAtBodies(run) && run.bodyWords.some((word) => word.startsWith(start));
  const shownCost: Figure = (run) => (hasUsage(run) ? run.cost : null);
  const shownScore: Figure = (run) => (hasUsage(run) ? run.accuracy : null);
  const old = runs.find(isAtBodies) as MadeUpRun;
  const middle = MONTH_START + MONTH_MS / 2;
  return [
    htmlCase("The list's page", "/", runs.at(-1)?.id ?? ""),
    apiCase<RunPage>(
      "List, with its flags and scores",
      "/api/runs",
      (page) => page.runs.map(({ id, flags, scores }) => [id, flags[0] ?? null, scores?.[0]?.mean ?? null]),
      runs
        .slice(-50)
        .reverse()
        .map((run) => [run.id, run.flag === "loop" && !isAtBodies(run) ? null : run.flag, shownScore(run)]),
    ),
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
    list("Filter: a flag", "flag=cut_short", (run) => run.flag === "cut_short"),
    list("Filter: a flag at `bodies`", "flag=loop", (run) => isAtBodies(run) && run.flag === "loop"),
    list("Filter: a low score", "score=accuracy<0.5", (run) => (shownScore(run) ?? 1) < 0.5),
    list("Filter: an end user", `user=${old.user}`, (run) => isAtBodies(run) && run.user === old.user),
    list("Filter: an old release", "release=v2", (run) => isAtBodies(run) && run.release === "v2"),
    list("Filter: metadata", "metadata=customer=customer7", (run) => isAtBodies(run) && run.customer === "customer7"),
    list("Filter: a node of the graph", "node=act", () => true),
    list("Filter: either of two agents", "agent=agent1&agent=agent2", (run) =>
      ["agent1", "agent2"].includes(run.agent),
    ),
    list("Filter: not a model", "not_model=model1", (run) => run.model !== "model1"),
    list("Filter: not completed", "not_status=completed", (run) => run.status !== "completed"),
    list("Filter: the slowest 1 in 30", "min_duration_ms=50000", (run) => (durationOf(run) ?? 0) >= 50_000),
    list(
      "Filter: ranges of tokens and cost",
      "min_tokens=10000&max_cost_usd=0.0025",
      (run) => hasUsage(run) && run.input + run.output >= 10_000 && run.cost <= 2_500_000,
    ),
    apiCase<{ values: string[] }>(
      "A filter's choices",
      "/api/runs/values?field=model",
      ({ values }) => values.toSorted(),
      ["model0", "model1", "model2", "model3"],
    ),
    list("Sort by cost", "sort=cost", () => true, shownCost),
    list("Sort by duration, for one model", "sort=duration&model=model1", (run) => run.model === "model1", durationOf),
    list("Sort by a score", "sort=score.accuracy", () => true, shownScore),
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
    {
      ...list(
        "A list of which only old runs match",
        `not_release=${Array.from({ length: 9 }, (_, at) => `v${at + 1}`).join("&not_release=")}`,
        (run) => isAtBodies(run) && run.release === "v0",
      ),
      isScan: true,
    },
  ];
}
