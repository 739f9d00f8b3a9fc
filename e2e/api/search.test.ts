import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Level } from "@/lib/levels/level";
import type { ListedRun } from "@/lib/reader/run-view";
import { capture, replay } from "../support/captures";
import { itemsIn } from "../support/client";
import { idsFor, tell, toldRun, type Told } from "../support/finding";
import { Site, type Member } from "../support/site";
import { event } from "../support/writer";

const TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";

let site: Site;
/** `mixed` has bodies in default and names in other. */
let support: Member, finance: Member, mixed: Member;

async function memberOf(levels: Record<string, Level>) {
  const member = await site.member(null);
  for (const [project, level] of Object.entries(levels)) await site.grant(member.email, project, level);
  return member;
}

beforeAll(async () => {
  site = await Site.start();
  for (const project of ["other", "closed"]) await site.addProject(project);
  [support, finance, mixed] = await Promise.all([
    site.member("names"),
    site.member("usage"),
    memberOf({ default: "bodies", other: "names" }),
  ]);
  const about = {
    user: "buyer@example.com",
    tags: ["vip"],
    metadata: { plan: "pro" },
    environment: "staging",
    release: "1.2",
    thread_id: "conv_9f8e7d",
    surface: "slack",
  };
  await tell(site, "zurich", { at: 10, seconds: 5, tokens: 300, prompt: "Die Straße nach Zürich", about });
  await tell(site, "kyoto", { at: 20, seconds: 9, tokens: 100, answer: "東京都に行きます", agent: "travel" });
  await tell(site, "apart", { at: 30, seconds: 1, tokens: null, answer: "東京と京都" });
  await tell(site, "escaped", {
    at: 40,
    seconds: 3,
    tokens: 200,
    result: '{"city":"\\u0627\\u0644\\u0642\\u0627\\u0647\\u0631\\u0629"}',
  });
  await tell(site, TRACE, { at: 50, seconds: 4, tool: "ask_carrier", error: "Timeout: the carrier is down" });
  await tell(site, "costly", { at: 5, seconds: 7, tokens: 9000, prompt: "Zürich again", about }, "other");
  await tell(site, "cheap", { at: 6, seconds: 6, tokens: 1 }, "other");
  await tell(site, "unseen", { at: 7, prompt: "Zürich", agent: "spy", about }, "closed");
});
afterAll(() => site.close());

async function firstFor(viewer: Member, q: string): Promise<ListedRun> {
  return (await viewer.json(`/api/runs?${new URLSearchParams({ q })}`)).runs[0];
}

describe("search", () => {
  test.each([
    ["ZURICH strasse", "zurich", "say", ["Straße", "Zürich"]],
    ["zür", "zurich", "say", ["Zür"]],
    ["東京都", "kyoto", "say", ["東京都"]],
    ["القاهرة", "escaped", "look", ["القاهرة"]],
    ["carrier down", TRACE, "look", ["carrier", "down"]],
  ])("for %s finds its run, and marks the words in the step that has them", async (q, id, step, words) => {
    expect(await idsFor(mixed, { q, limit: "1" })).toEqual([id]);
    const { match } = await firstFor(mixed, q);
    expect([match?.step, match?.marks.map(([from, to]) => match.text.slice(from, to))]).toEqual([step, words]);
  });

  test("finds one or two letters of an unspaced script wherever they stand", async () => {
    expect(await idsFor(mixed, { q: "京都" })).toEqual(["apart", "kyoto"]);
    expect(await idsFor(mixed, { q: "行" })).toEqual(["kyoto"]);
  });

  test("a pasted message of more words than the index is asked for must still have them all", async () => {
    const message = Array.from({ length: 80 }, (_, at) => `wd${100 + at}`).join(" ");
    const writer = await site.writer("pasted", "closed");
    await writer.append(
      event("run_created"),
      event("tool_called", { span_id: "long", tool: "read", note: `${message} ok` }),
    );
    const reader = await memberOf({ closed: "bodies" });
    expect(await idsFor(reader, { q: `${message} ok` })).toEqual(["pasted"]);
    expect(await idsFor(reader, { q: `${message} zq` })).toEqual([]);
  });

  test("a typed backslash may be part of a path in any case, or begin an escape", async () => {
    const note = `${String.raw`CORP\Tom opened C:/Temp/Reports`}\nwarehouse`;
    const writer = await site.writer("paths", "closed");
    await writer.append(event("run_created"), event("tool_called", { span_id: "open", tool: "read", note }));
    const [reader, below] = await Promise.all([memberOf({ closed: "bodies" }), memberOf({ closed: "usage" })]);
    for (const q of [String.raw`corp\tom`, String.raw`c:\temp\reports`, String.raw`Reports\nwarehouse`]) {
      expect([q, await idsFor(reader, { q })]).toEqual([q, ["paths"]]);
      expect(await idsFor(below, { q })).toEqual([]);
    }
    expect(await idsFor(reader, { q: String.raw`corp\tim` })).toEqual([]);
  });

  test("below bodies finds names alone, and quotes nothing else", async () => {
    expect(await idsFor(finance, { q: "timeout" })).toEqual([]);
    expect((await firstFor(support, "carrier")).match).toEqual({ step: "look", text: "ask_carrier", marks: [[4, 11]] });
    expect((await firstFor(support, "ask_carrier")).match?.marks).toEqual([[0, 11]]);
  });

  test.each([TRACE, ` "${TRACE}", `, `0x${TRACE.toUpperCase()}`, `${TRACE}~2`])(
    "finds a run by its id pasted as %s",
    async (q) => {
      expect(await idsFor(support, { q })).toEqual([TRACE]);
    },
  );

  test("finds a step's id, but not another that ends alike, nor a run of someone else's", async () => {
    const writer = await site.writer("stepped", "other");
    await writer.append(event("run_created"), event("tool_called", { span_id: "00f067aa0ba902b7", tool: "lookup" }));
    expect(await firstFor(mixed, "00f067aa0ba902b7")).toMatchObject({
      id: "stepped",
      match: { step: "00f067aa0ba902b7" },
    });
    expect(await idsFor(mixed, { q: "99f067aa0ba902b7" })).toEqual([]);
    expect(await idsFor(support, { q: "00f067aa0ba902b7" })).toEqual([]);
    expect(await idsFor(mixed, { q: "unseen" })).toEqual([]);
  });

  test("finds a thread's id only at bodies, since a hit would confirm a guess", async () => {
    expect(await idsFor(mixed, { q: "conv_9f8e7d" })).toEqual(["zurich"]);
    expect(await idsFor(finance, { q: "conv_9f8e7d" })).toEqual([]);
  });

  test.each(['"', "*", "a' OR 1=1 --", "NEAR(a b)", "\0", "x:* | y", "%", "\\"])("takes %j as text", async (q) => {
    expect(await idsFor(mixed, { q })).toEqual([]);
  });

  test("a match too deep for a snippet still lists its run", async () => {
    const steps = Array.from({ length: 1100 }, (_, at) =>
      event("span_recorded", { span_id: `s${at}` }, { output: at === 1099 ? "needle 北海道" : "hay" }),
    );
    await (await site.writer("long", "closed")).append(event("run_created"), ...steps);
    const reader = await site.member("bodies", { project: "closed" });
    expect(await idsFor(reader, { q: "needle 北海道" })).toEqual(["long"]);
    expect(await firstFor(reader, "needle")).not.toHaveProperty("match");
  });

  test("finds a real client's run by the provider's response id", async () => {
    const sent = capture("otlp/vercel-ai7-stream-tool");
    const [responseId = ""] = /chatcmpl-[\d-]+/.exec(sent.requests.map(({ body }) => body).join()) ?? [];
    await replay(site.url, (await site.ingest("closed")).token ?? "", sent);
    const reader = await site.member("bodies", { project: "closed" });
    expect(await idsFor(reader, { q: responseId })).toEqual([sent.expected.per_run[0]?.id]);
  });
});

test("a viewer of many projects finds words, ids and labels in each", async () => {
  const projects = ["Sales", "sales", "a.b_c-d", "x".repeat(64), ..."12345678"];
  for (const project of projects) {
    await site.addProject(project);
    await tell(site, `in-${projects.indexOf(project)}`, { prompt: "marmalade", about: { tags: ["jar"] } }, project);
  }
  const reader = await memberOf(Object.fromEntries(projects.slice(1).map((project) => [project, "bodies"])));
  const expected = projects.map((_, at) => `in-${at}`).slice(1);
  for (const query of ["q=marmal", "q=say", "tag=jar", "q=marmalade&tag=jar"])
    expect((await idsFor(reader, query)).sort()).toEqual(expected.toSorted());
  expect(await idsFor(reader, "q=marmot")).toEqual([]);
});

describe("filters and order", () => {
  const before = "until=2026-11-13";
  test.each([
    ["agent=travel", ["kyoto"]],
    ["surface=slack", ["zurich", "costly"]],
    ["source=otlp", []],
    ["status=failed&tool=ask_carrier&source=runglass", [TRACE]],
    ...["user=buyer@example.com", "tag=vip", "metadata=plan%3Dpro", "environment=staging", "release=1.2"].map(
      (query): [string, string[]] => [query, ["zurich"]],
    ),
    ["sort=duration", ["kyoto", "costly", "cheap", "zurich", TRACE, "escaped", "apart"]],
    ["order=asc", ["costly", "cheap", "zurich", "kyoto", "apart", "escaped", TRACE]],
    ["sort=tokens", ["zurich", "escaped", "kyoto", TRACE, "apart", "cheap", "costly"]],
    ["sort=cost&order=asc", ["kyoto", "escaped", "zurich", "costly", "cheap", "apart", TRACE]],
  ])("%s uses only what each project's level shows", async (query, ids) => {
    for (const limit of [1, 50]) expect(await idsFor(mixed, `${query}&${before}&limit=${limit}`)).toEqual(ids);
  });

  test("offers only the values that a level shows", async () => {
    const valuesFor = async (viewer: Member, query: string) => (await viewer.json(`/api/runs/values?${query}`)).values;
    expect(await valuesFor(support, "field=agent")).toEqual(["support", "travel"]);
    expect(await valuesFor(support, "field=tool&containing=CARR")).toEqual(["ask_carrier"]);
    expect(await valuesFor(mixed, "field=tag")).toEqual(["vip"]);
    expect(await valuesFor(mixed, "field=tag&project=other")).toEqual([]);
    expect(await valuesFor(finance, "field=user")).toEqual([]);
  });
});

describe("downloads", () => {
  test("have the runs of the list, each at its own level", async () => {
    const lines = itemsIn(await mixed.text("/api/runs/download?format=jsonl&surface=slack"));
    const [whole, cut] = (await mixed.json("/api/runs?surface=slack")).runs;
    expect(lines).toEqual([
      { ...whole, input: "Die Straße nach Zürich", answer: "Hello", notes: [] },
      { ...cut, notes: [] },
    ]);
    expect(lines.map((run) => run.input_tokens)).toEqual([300, undefined]);
    expect((await mixed.text("/api/runs/download?surface=slack")).split("\r\n")[2]).toMatch(
      new RegExp(`^other,costly,names,.*Z,{12}${cut.thread},{7}$`),
    );
    expect(await support.text("/api/runs/download")).not.toContain("tokens");
  });

  test("tell a name with spaces from several names", async () => {
    const reader = await site.member("bodies", { project: "closed" });
    const { id } = await (await site.writer(undefined, "closed")).append(...toldRun({ tool: "Look up order" }));
    expect(await reader.text(`/api/runs/download?q=${id}`)).toContain(`,gpt-4o-mini,"""Look up order""",`);
  });

  test.each(["=1+1", "+1", "-1+1", "@SUM(A1)", "a;=1+1"])("hold no formula for the title %s", async (title) => {
    const reader = await site.member("bodies", { project: "closed" });
    const { id } = await (await site.writer(undefined, "closed")).append(...toldRun({ about: { title } }));
    const csv = await reader.text(`/api/runs/download?q=${id}`);
    expect(csv).toContain(title.startsWith("a") ? `,"${title}",` : `,'${title},`);
  });
});

describe("among more runs than a term is read whole for", () => {
  const heirlooms = (at: number) => Array.from({ length: 100 }, (_, each) => `heirloom${at}x${each}`).join(" ");
  const runs = Array.from({ length: 1300 }, (_, at): Told & { id: string; project: string } => ({
    id: `r${String(at).padStart(4, "0")}`,
    project: at % 13 === 0 ? "many-b" : "many-a",
    // Stored out of time's order, and with equal times and figures.
    at: (at * 37) % 650,
    tokens: at % 10 === 0 ? null : at % 7,
    tool: at % 200 === 0 ? "seldom" : "often",
    prompt:
      at % 9 === 0 ? "plain" : `parcel${at % 2 === 0 ? "s" : ""} item${at} ${at % 300 === 1 ? heirlooms(at) : ""}`,
  }));
  let reader: Member;
  beforeAll(async () => {
    for (const project of ["many-a", "many-b"]) await site.addProject(project);
    reader = await memberOf({ "many-a": "bodies", "many-b": "bodies" });
    for (let from = 0; from < runs.length; from += 50)
      await Promise.all(runs.slice(from, from + 50).map((run) => tell(site, run.id, run, run.project)));
  });

  const hasParcel = (run: Told) => run.prompt !== "plain";
  test.each<[string, (run: Told) => boolean]>([
    ["q=parcel", hasParcel],
    ["q=item&tool=often", (run) => hasParcel(run) && run.tool === "often"],
    ["q=item&sort=tokens", hasParcel],
    ["q=item1", (run) => /item1/.test(run.prompt ?? "")],
    ["q=item12+parcels&order=asc", (run) => /parcels item12/.test(run.prompt ?? "")],
    ["q=item&tool=seldom", (run) => hasParcel(run) && run.tool === "seldom"],
    ["q=parcel&tool=seldom", (run) => hasParcel(run) && run.tool === "seldom"],
    ["q=parcel&order=asc", hasParcel],
    ["q=parcel&sort=tokens", hasParcel],
    ["tool=often&sort=tokens&order=asc", (run) => run.tool === "often"],
  ])("%s gives each run once, in order", async (query, matches) => {
    const sign = query.includes("asc") ? 1 : -1;
    const figure = (run: Told) => (query.includes("tokens") ? (run.tokens ?? sign * 99) : 0);
    const expected = runs
      .filter(matches)
      .sort(
        (left, right) =>
          sign *
          (figure(left) - figure(right) || Number(left.at) - Number(right.at) || left.id.localeCompare(right.id)),
      )
      .map(({ id }) => id);
    expect(await idsFor(reader, `${query}&limit=70`)).toEqual(expected);
    const rows = (await reader.text(`/api/runs/download?${query}`)).trimEnd().split("\r\n").slice(1);
    expect(rows.map((row) => row.split(",")[1])).toEqual(expected);

    // JSON lines have the same pages, and also open each run. Of the lists of several pages, one opens them for all.
    if (expected.length > 500 && query !== "q=parcel") return;
    const lines = itemsIn(await reader.text(`/api/runs/download?format=jsonl&${query}`));
    expect(lines.map(({ id }) => id)).toEqual(expected);
  });

  test.each(["q=heirloom", "q=heirloom+parcel&tool=often", "q=heirloom+item"])(
    "%s, the start of many words of few runs, finds those far down the list",
    async (query) => {
      expect(await idsFor(reader, `${query}&limit=2`)).toEqual(["r1201", "r0901", "r0601", "r0301", "r0001"]);
    },
  );

  test("the start of many words finds a run as soon as it is acknowledged", async () => {
    expect(await idsFor(reader, "q=item&agent=latecomer")).toEqual([]);
    await tell(site, "late", { at: 1, agent: "latecomer", prompt: "itemised" }, "many-a");
    expect(await idsFor(reader, "q=item&agent=latecomer")).toEqual(["late"]);
  });
});
