// Two sites get runs that differ only in what a level hides, and must then tell that level the same, byte for byte.
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { chatTurn } from "../support/chat-run";
import { runPath, type Client } from "../support/client";
import { secondsIn } from "../support/explorer";
import { EmbeddedLink, share, SHOP } from "../support/links";
import { callTool } from "../support/mcp";
import { must, Office } from "../support/office";
import { approve, ask, endIn } from "../support/requests";
import { Site } from "../support/site";
import { event, piece, RunWriter } from "../support/writer";
import { COVERAGE } from "./coverage";

// Hidden text also uses the names that show, which would move a ranking.
const WORDS = ["refund", "zürich", "東京", "lookup", "support", "gpt", "failed"];
const SEARCHES = [...WORDS, "ref", "refund lookup", "support refund", "s1"];

/** A run that is the same on both sites. Half way through, the reader is approved to see its bodies. */
const ALIKE = "alike";
const PAIRS = 12;

const STEP_IDS = ["s0", "s1", "s2", "s3", "s4"];

const text = fc
  .array(fc.oneof(fc.constantFrom(...WORDS), fc.string({ unit: "grapheme" })), { maxLength: 6 })
  .map((words) => words.join(" "));
const count = fc.option(fc.nat(200_000), { nil: undefined });
const hiddenOfStep = fc.record({
  input: fc.oneof(text, fc.jsonValue({ maxDepth: 2 })),
  output: text,
  note: text,
  pieces: fc.array(text, { maxLength: 3 }),
});
const usageOfStep = fc.record({ input_tokens: count, output_tokens: count, first_token_ms: count });
const twice = <Value>(value: fc.Arbitrary<Value>) => fc.tuple(value, value);

const pair = fc.record({
  ending: fc.constantFrom("run_completed", "run_failed"),
  about: twice(
    fc.record({
      title: text,
      release: text,
      user: text,
      tags: fc.array(text, { maxLength: 2 }),
      environment: text,
      metadata: fc.record({ note: text }),
    }),
  ),
  steps: fc.array(
    fc.record({
      type: fc.constantFrom("model_called", "tool_called", "step_failed", "span_recorded"),
      name: fc.constantFrom("lookup", "gpt-4o-mini", "gpt-5"),
      parent: fc.option(fc.nat(4)),
      hidden: twice(hiddenOfStep),
      usage: twice(usageOfStep),
    }),
    { minLength: 1, maxLength: 5 },
  ),
});

type Pair = typeof pair extends fc.Arbitrary<infer Value> ? Value : never;
type Lower = "names" | "usage";

function entriesOf({ ending, about, steps }: Pair, side: 0 | 1, level: Lower, start: number, parent: string) {
  const middle = steps.flatMap(({ type, name, parent, hidden, usage }, index) => {
    const { input, output, note, pieces } = hidden[side];
    const time = secondsIn(start + index);
    const named = type === "tool_called" ? { tool: name } : type === "span_recorded" ? { name } : { model: name };
    const data = { span_id: `s${index}`, parent_span_id: parent === null ? null : `s${parent}`, ...named, note };
    const ended = { ...data, ...usage[level === "names" ? side : 0], ...(type === "step_failed" && { error: output }) };
    return [
      event("step_started", data, { request: input }, time),
      ...pieces.map((part) => piece(data.span_id, part)),
      event(
        type,
        ended,
        output === "" ? undefined : { request: input, args: input, response: output, result: output },
        time,
      ),
    ];
  });
  return [
    event(
      "run_created",
      { agent: "support", parent_run: parent, runglass: { ...about[side], thread_id: `thread of ${side}` } },
      { input: "Where is it?" },
      secondsIn(start),
    ),
    ...middle,
    // A name that is not declared is hidden, also in the id of the node inside it.
    ...[
      { span_id: "desk", parent_span_id: "s0", runglass: { kind: "agent", name: `Desk of ${side}` } },
      {
        span_id: "node",
        parent_span_id: "desk",
        runglass: { kind: "chain", name: "lookup", round: 1, declared: true },
      },
    ].map((data) => event("span_recorded", data, undefined, secondsIn(start + 8))),
    event(ending, { error: about[side].title }, { output: "On its way." }, secondsIn(start + 9)),
  ];
}

/** Notes above the level, which mention its reader, and scores of which it may see the numbers at most. */
async function annotate(office: Client, key: Client, path: string, { about, steps }: Pair, side: 0 | 1, level: Lower) {
  const { title, tags } = about[side];
  for (const tag of tags) await must(office.send("POST", `${path}/notes`, { text: `@reader ${tag}` }));
  const scores = [
    { name: "helpful", value: steps[0]?.usage[level === "names" ? side : 0].input_tokens ?? 0, comment: title },
    { name: "tone", value: `like ${title}`.slice(0, 100) },
  ];
  for (const score of scores) await must(key.send("POST", `/api/ingest/runs/${path.split("/").at(-1)}/scores`, score));
}

/** Every route that reads a run, from the leak test's table, so that a new one is compared too. */
function readsOfRun(path: string, level: string, events: number) {
  const prefix = "GET /api/projects/[project]/runs/[id]";
  const plain = Object.keys(COVERAGE).filter(
    (route) => route.startsWith(prefix) && !/\[|shares|requests/.test(route.slice(prefix.length)),
  );
  return [
    ...plain.map((route) => `${path}${route.slice(prefix.length)}?level=${level}`),
    ...["after=2", "payloads=omit", "after=999"].map((query) => `${path}/feed?level=${level}&${query}`),
    ...Array.from({ length: events + 1 }, (_, seq) => `${path}/events/${seq}`),
    ...STEP_IDS.map((step) => `${path}/step?step=${step}`),
    `${path}/outline?plumbing=1&offset=1&limit=2`,
    `${path}/exchanges`,
    `${path}/outputs/response.txt`,
  ];
}

function readsOfProject(project: string) {
  const filters = [
    "",
    "limit=2",
    "status=failed",
    "model=gpt-5",
    "tool=lookup",
    "sort=duration",
    "sort=tokens",
    "sort=cost&limit=2",
    "tag=refund",
    "user=refund",
    "flag=loop",
    "not_flag=empty_answer",
    "score=helpful>1000",
    "score=tone=like",
    "and_score=tone=like",
    "tool=gpt-5&and_tool=lookup",
    "sort=score.helpful",
    "graph_node=agent:",
    "graph_node=agent:Desk of 0",
    "not_graph_node=step/agent%253ADesk of 0:lookup",
    ...SEARCHES.map((q) => `q=${encodeURIComponent(q)}`),
  ];
  return [
    ...filters.map((filter) => `/api/runs?project=${project}&${filter}`),
    ...["tool", "node", "graph_node", "user", "tag", "metadata", "score"].map(
      (field) => `/api/runs/values?project=${project}&field=${field}`,
    ),
    ...["", "format=jsonl", "sort=cost", "q=refund", "tag=refund"].map(
      (filter) => `/api/runs/download?project=${project}&${filter}`,
    ),
    ...["", "step=hour", "by=model&name=gpt-5", "by=tool&name=lookup", "zone=Asia/Kolkata"].map(
      (view) => `/api/projects/${project}/overview?since=2026-11-11&until=2026-11-14&${view}`,
    ),
    ...[
      "",
      "status=failed",
      "min_tokens=1000",
      "not_user=refund",
      "q=refund",
      "node=lookup",
      "graph_node=agent:Desk of 0",
    ].flatMap((filter) => [
      `/api/overview?since=2026-11-11&until=2026-11-14&${filter}`,
      `/api/overview/graph?${filter}`,
      `/api/overview/breakdown?by=model&${filter}`,
    ]),
    ...[
      "agent",
      "model",
      "tool",
      "project",
      "release",
      "environment",
      "user",
      "metadata.note",
      "score.helpful",
      "score.tone",
    ].flatMap((by) => [
      `/api/projects/${project}/breakdown?by=${by}`,
      `/api/projects/${project}/breakdown?by=${by}&sort=cost&limit=1`,
      `/api/overview/download?by=${by}`,
    ]),
    ...["time", "node"].map((by) => `/api/overview/download?by=${by}&since=2026-11-11&until=2026-11-14`),
    ...[
      "connection",
      "problems?since=2026-11-11&until=2026-11-14",
      "threads",
      "threads?sort=cost",
      "threads?user=refund",
      "users",
      "scores",
    ].map((read) => `/api/projects/${project}/${read}`),
    "/api/overview/scores?since=2026-11-11&until=2026-11-14",
    "/api/inbox",
  ];
}

/** With itself, with the first run, and with the one that an approval opens. */
function comparisons(project: string, id: string) {
  return [id, "run-0", ALIKE].map((other) => `/api/compare?left=${project}/${id}&right=${project}/${other}`);
}

async function heardOverMcp(client: Client, project: string, id: string) {
  const calls: [tool: string, args: object][] = [
    ...SEARCHES.map((q): [string, object] => ["search_runs", { project, q }]),
    ["search_runs", { project, sort: "tokens", limit: 2 }],
    ...["model", "user"].map((by): [string, object] => ["break_down_runs", { project, by }]),
    ["list_problems", { project }],
    ["list_threads", { project }],
    ["read_outline", { project, id }],
    ...STEP_IDS.map((step): [string, object] => ["read_step", { project, id, step, length: 3 }]),
  ];
  const replies: string[] = [];
  for (const [tool, args] of calls) replies.push(`${tool} ${withoutSeal(await callTool(client, tool, args))}`);
  return replies;
}

/** The site's own facts: its address, when it signed or took a score (which a revision follows), its keys, and the hash of the one thread. */
function withoutSeal(reply: string) {
  return reply
    .replace(/(sealed_at|key_id|created_at|revision)\\?":\\?"[^"]+"|127\.0\.0\.1:\d+/g, "")
    .replace(new RegExp([...threads, "(?!)"].join("|"), "g"), "THREAD");
}

const threads = new Set<string>();

async function heardBy(client: Client, paths: string[]) {
  const replies: string[] = [];
  for (const path of paths) {
    const response = await client.fetch(path);
    replies.push(`${path} ${response.status} ${withoutSeal(await response.text())}`);
  }
  return replies;
}

/** Two refusals, or two empty replies, would be alike too. */
const TELLING_REPLIES = [
  /\/replay\?\S* 200 .*run_created/,
  /\/outline\?\S* 200 .*"id":"s0"/,
  /\/step\?step=s0 200/,
  /\/related\?\S* 200 /,
  /\/runs\?\S*q=support 200 .*"match"/,
  /\/download\?\S* 200 .*run-0/s,
  /\/overview\?\S* 200 .*"total":\{"runs":[1-9]/,
  /\/compare\?\S* 200 .*"pairs":\[\{/,
  /\/breakdown\?by=model 200 .*"calls":[1-9]/,
  /\/graph\? 200 .*"id":"run:support"/,
  /field=graph_node 200 .*"step\/agent%3A:lookup"/,
  /graph_node=agent: 200 .*run-0/,
  /\/download\?by=agent 200 .*support/s,
  /\/threads 200 .*"runs":[1-9]/,
  /\/markdown\S* 200 # /,
  /\/conversation 200 .*"Where is it\?"/,
  /^break_down_runs .*"calls"/,
  /^search_runs .*"match"/,
  /^read_outline .*"id":"s0"/,
  /^read_step .*"id":"s0"/,
];

let sites: Site[];
let offices: Office[];
beforeAll(async () => {
  sites = await Promise.all([Site.start(), Site.start()]);
  offices = await Promise.all(sites.map((site) => Office.open(site)));
});
afterAll(() => Promise.all(sites.map((site) => site.close())));

test.each(["names", "usage"] as const)("runs that differ only in what %s hides read alike there", async (level) => {
  const project = `at-${level}`;
  const sides = await Promise.all(
    offices.map(async (office, side) => {
      await office.add("project", project);
      await office.admin("PATCH", `projects/${project}/audiences`, { embed_origins: [SHOP] });
      await office.record(chatTurn("Hello?", "Hi."), project, ALIKE);
      const member = await office.person(level, { project });
      await sites[side]?.sql(
        `UPDATE "User" SET "email" = $1 WHERE "email" = $2`,
        `reader@${level}.example.com`,
        member.email,
      );
      return { office, member, token: await member.newToken(), key: await office.key(project) };
    }),
  );
  let made = 0;
  let differedAtBodies = 0;

  const property = fc.asyncProperty(pair, async (runs) => {
    const id = `run-${made++}`;
    const ofRun = readsOfRun(runPath(id, project), level, 4 + runs.steps.length * 2);
    const [left, right] = await Promise.all(
      sides.map(async ({ office, member, token, key }, side) => {
        // Some start together, so that the order of ties is compared too.
        await new RunWriter(key, id).append(...entriesOf(runs, side as 0 | 1, level, (made % 4) * 60, "run-0"));
        await annotate(office, key, runPath(id, project), runs, side as 0 | 1, level);
        const { thread, problem } = await office.run(id, project);
        threads.add(thread as string);
        await endIn(sites[side] as Site, await approve(office, await ask(member, id, {}, project)), -1);
        if (made === PAIRS / 2) await approve(office, await ask(member, ALIKE, {}, project));
        await sites[side]?.sql(`DELETE FROM "InboxItem" WHERE "kind" = 'access_approved'`);
        const link = await share(office, id, level, {}, project);
        const conversation = await share(office, id, "bodies", { view: "conversation", thread: true }, project);
        expect((await member.json(runPath(ALIKE, project))).level).toBe(made < PAIRS / 2 ? level : "bodies");
        const heard = [
          ...(await heardBy(member, [
            ...ofRun,
            ...readsOfProject(project),
            ...comparisons(project, id),
            `/api/projects/${project}/problems/${problem}`,
          ])),
          ...(await heardOverMcp(token, project, id)),
          ...(await heardBy(made % 2 === 0 ? link : new EmbeddedLink(link.url, link.link), ofRun)),
          ...(await heardBy(conversation, [...(made === 1 ? ofRun : []), `${runPath(id, project)}/conversation`])),
        ];
        return { heard, atBodies: await office.text(`${runPath(id, project)}/replay`) };
      }),
    );
    expect(left?.heard).toEqual(right?.heard);
    for (const reply of TELLING_REPLIES) expect(left?.heard).toContainEqual(expect.stringMatching(reply));
    if (left?.atBodies !== right?.atBodies) differedAtBodies++;
  });
  await fc.assert(property, { seed: 4, numRuns: PAIRS, endOnFailure: true });

  expect(differedAtBodies).toBe(made);
  const desks = offices.map((office) => office.json(`/api/runs?project=${project}&graph_node=agent:Desk of 0`));
  expect((await Promise.all(desks)).map(({ runs }) => runs.length)).toEqual([PAIRS, 0]);
  const found = await Promise.all(
    offices.map((office) =>
      Promise.all(
        WORDS.map(async (q) =>
          (await office.json(`/api/runs?project=${project}&q=${q}`)).runs.map(({ id }: { id: string }) => id),
        ),
      ),
    ),
  );
  expect(found[0], "searches at bodies tell the sites apart").not.toEqual(found[1]);
});
