import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { database } from "@/lib/db/client";
import { MIB } from "@/lib/errors/limits";
import { sha256 } from "@/lib/evidence/hash";
import { Receiver } from "@/lib/features/transfer/receiver/receiver";
import { sendRuns } from "@/lib/features/transfer/sender/send-runs";
import { REMOVED, type Rule } from "@/lib/masking/finding";
import { CREDENTIALS } from "@/lib/masking/text";
import { exportRun } from "@/lib/features/transfer/archive/export";
import { OPERATOR } from "@/lib/access/viewer";
import { runPath, type Client, type Item } from "../support/client";
import { scratchDir } from "../support/command";
import { share } from "../support/links";
import { LocalSite } from "../support/local-site";
import { Provrun } from "../support/provrun";
import { event, piece } from "../support/writer";

const SECRET = "Q7mZp2Lx9VbT4kRw8NcY3hJd6FsG1aUe";
const KEY = `gsk_${SECRET}`;

let site: LocalSite;
let member: Client, ingest: Client;

beforeAll(async () => {
  site = await LocalSite.start();
  [member, ingest] = await Promise.all([site.member("bodies"), site.ingest()]);
});
afterAll(() => site.close());

const feedOf = (reader: Client, id: string, after = 0) =>
  reader.items(`${runPath(id)}/feed?level=bodies&after=${after}`);

/** What a page shows of a step's streamed text once it has these items. */
const typedText = (items: Item[]) =>
  items.reduce((typed, { type, text, replace }) => (type === "text" ? (replace ? "" : typed) + text : typed), "");

/** A run's evidence, unpacked, and its rows in the index. */
async function storedOf(id: string) {
  let text = "";
  for await (const { content } of (await exportRun(OPERATOR, { project: "default", id })).files)
    for await (const block of content) text += Buffer.from(block).toString();
  const db = await database();
  return text + JSON.stringify([await db.run.findMany({ where: { id } }), await db.label.findMany()]);
}

describe("on the way in", () => {
  const settings = { hf_token: SECRET, extra_headers: { "X-Gateway": SECRET }, max_tokens: 5 };
  const time = "2026-11-01T10:00:00Z";
  const senders: Record<string, (said: string) => Promise<string>> = {
    async "the own protocol"(said) {
      const writer = await site.writer();
      await writer.append(
        event("run_created", { agent: KEY, runglass: { title: said, user: KEY, tags: [KEY], metadata: settings } }),
        event("step_failed", { span_id: "t", tool: "env", error: said }, { args: settings, result: said }),
      );
      return writer.id;
    },
    async OpenTelemetry(said) {
      const traceId = "0f52f67873b21c1ded7e79142a107f3c";
      const values = { "gen_ai.operation.name": "chat", "user.id": KEY, settings: JSON.stringify(settings), said };
      const attributes = Object.entries(values).map(([key, stringValue]) => ({ key, value: { stringValue } }));
      const span = { traceId, spanId: "7edb360f06acaef2", name: KEY, attributes, status: { code: 2, message: said } };
      await ingest.send("POST", "/v1/traces", { resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] });
      return traceId;
    },
    async LangSmith(said) {
      const id = "a0da62fb-e241-587e-17f1-3a4d7657a577";
      const run = { id, trace_id: id, name: "call", run_type: "llm", start_time: time, end_time: time, tags: [KEY] };
      const inputs = { messages: [{ role: "user", content: said }], ...settings };
      const body = JSON.stringify({ post: [{ ...run, inputs, extra: { metadata: settings } }] });
      await ingest.fetch("/langsmith/runs/batch", {
        method: "POST",
        headers: { "x-api-key": `${ingest.token}` },
        body,
      });
      return id;
    },
    async Proviras(said) {
      const base = `/k/${ingest.token}/api/agent`;
      await ingest.send("POST", `${base}/register`, { name: KEY, platform: KEY });
      const opened = await ingest.send("POST", `${base}/session`, { sessionId: "session-1", taskDescription: said });
      const { sessionId } = await opened.json();
      const step = {
        traceId: "s",
        runType: "tool",
        stepId: "env",
        input: JSON.stringify(settings),
        output: said,
        error: said,
      };
      await ingest.send("POST", `${base}/session/${sessionId}/trace`, { ...step, startedAt: time, completedAt: time });
      expect(JSON.stringify(await (await database()).agent.findMany())).not.toContain(SECRET);
      return sessionId;
    },
  };

  test.each(Object.keys(senders))("%s stores a mark in the place of each credential", async (name) => {
    const id = await senders[name](`Use ${KEY} or ${ingest.token} with postgres://app:${SECRET}@db`);
    const stored = await storedOf(id);
    expect(stored).toContain(`Use ${REMOVED} or ${REMOVED} with postgres://app:${REMOVED}@db`);
    for (const secret of [SECRET, ingest.token]) expect(stored).not.toContain(secret);
    expect((await member.json(`/api/runs?q=${SECRET}`)).runs).toEqual([]);

    const { steps } = await member.run(id);
    if (name !== "the own protocol")
      await senders[name](`Use ${KEY} or ${ingest.token} with postgres://app:${SECRET}@db`);
    expect((await member.run(id)).steps).toBe(steps);
  });

  test("a key that is split between requests is masked, and the answer still joins its pieces", async () => {
    const answer = `It is ${KEY}, as you asked.`;
    const writer = await (await site.writer()).append(event("step_started", { span_id: "m", model: "small-1" }));
    for (const text of answer.slice(0, -6).match(/.{1,5}/g) ?? []) {
      await writer.append(piece("m", text));
      expect(await storedOf(writer.id)).not.toContain(SECRET.slice(0, 4));
    }
    await writer.append(event("model_called", { span_id: "m" }, { response: answer }), event("run_completed"));

    const items = await feedOf(member, writer.id);
    expect(typedText(items.slice(0, -4))).toBe(`It is gsk_${REMOVED}, as you `);
    expect(typedText(items)).toBe(`It is ${REMOVED}, as you asked.`);
  });

  test("threads whose ids are masked stay apart", async () => {
    const ids = [];
    for (const thread_id of [`${KEY}1`, `${KEY}2`])
      ids.push((await (await site.writer()).append(event("run_created", { runglass: { thread_id } }))).id);
    expect((await member.json(`${runPath(ids[0])}/related`)).thread).toHaveLength(1);
  });
});

async function imported(run: Provrun) {
  await sendRuns([run.end().dir], new Receiver("default"), "import");
  return { id: run.id, path: runPath(run.id), link: await share(member, run.id, "bodies") };
}

describe("on the way out to a link", () => {
  test("every read of a provrun run is masked, and a member's is not", async () => {
    const run = new Provrun(scratchDir())
      .add(
        "step_failed",
        { span_id: "t", tool: "env", error: `No ${KEY}` },
        JSON.stringify({ args: { token: SECRET } }),
      )
      .answer(`It is ${KEY}`);
    const { path, link } = await imported(run);
    const reads = ["", "/feed?level=bodies", "/feed?level=bodies&payloads=omit", "/replay", "/events/1", "/outline"];
    for (const read of [...reads, "/step?step=t"]) {
      expect(await member.text(path + read), read).toContain(SECRET);
      const shown = await link.text(path + read);
      expect(shown, read).toContain(REMOVED);
      expect(shown, read).not.toContain(SECRET.slice(0, 4));
    }
  });

  test("a key that an earlier release stored in pieces is masked wherever the feed resumes", async () => {
    const answer = `It is ${KEY}, as you asked.`;
    const writer = await (await site.writer()).append(event("step_started", { span_id: "m", model: "small-1" }));
    // That release had no rules.
    const rules = (CREDENTIALS as Rule[]).splice(0);
    try {
      for (const text of answer.slice(0, 30).match(/.{5}/g) ?? []) await writer.append(piece("m", text));
      await writer.append(event("model_called", { span_id: "m" }, { response: answer }), event("run_completed"));
    } finally {
      (CREDENTIALS as Rule[]).push(...rules);
    }

    const link = await share(member, writer.id, "bodies");
    const [stored, shown] = await Promise.all([feedOf(member, writer.id), feedOf(link, writer.id)]);
    expect(typedText(stored)).toBe(answer);
    expect(typedText(shown)).toBe(`It is gsk_${REMOVED}, as you asked.`);
    expect(shown.map(({ n }) => n)).toEqual(stored.map(({ n }) => n));
    for (let after = 1; after < shown.length; after++)
      expect(await feedOf(link, writer.id, after)).toEqual(shown.slice(after));
  });
});

test("below bodies a provrun run does not show the hash of an output", async () => {
  const { path } = await imported(new Provrun(scratchDir()).output("answer.txt", "yes"));
  expect(await member.text(`${path}/replay`)).toContain(sha256("yes"));
  for (const level of ["names", "usage"])
    for (const read of ["replay", "feed", "events/1"]) {
      const shown = await member.text(`${path}/${read}?level=${level}`);
      expect(shown).toContain("output_artifact_created");
      expect(shown).not.toContain(sha256("yes"));
    }
});

describe("a link's downloads", () => {
  const large = (middle: string) => `${"word ".repeat(MIB).slice(0, 5 * MIB - 10)} ${middle} and more`;

  test("of an output that holds a credential are refused, wherever in it that lies", async () => {
    const held = {
      "a.env": `TOKEN=${SECRET}`,
      "wide.txt": Buffer.from(`a ${KEY}`, "utf16le"),
      "large.txt": large(KEY),
    };
    const run = new Provrun(scratchDir()).output("clean.txt", large("nothing"));
    for (const [name, content] of Object.entries(held)) run.output(name, content);
    const { path, link } = await imported(run);

    expect((await link.text(`${path}/outputs/clean.txt`)) === large("nothing")).toBe(true);
    for (const name of Object.keys(held)) {
      expect((await link.fetch(`${path}/outputs/${name}`)).status, name).toBe(403);
      expect(await member.text(`${path}/outputs/${name}`)).not.toBe("");
    }
  });

  test.each<[string, (run: Provrun) => Provrun]>([
    ["an event", (run) => run.add("step_failed", { error: `No ${KEY}` })],
    ["a payload", (run) => run.answer(`It is ${KEY}`)],
    ["an output", (run) => run.output("a.env", `TOKEN=${SECRET}`)],
  ])("of the evidence are refused if %s holds a credential, and a member's are not", async (_, fill) => {
    const { path, link } = await imported(fill(new Provrun(scratchDir())));
    const refused = await link.fetch(`${path}/export`);
    expect(refused.status).toBe(403);
    expect(await refused.json()).toMatchObject({ code: "holds_credential" });
    expect((await member.fetch(`${path}/export`)).status).toBe(200);
  });

  test("of evidence that holds none, or only their marks, are the same files as a member's", async () => {
    const masked = await (
      await site.writer()
    ).append(
      event("tool_called", { tool: "env" }, { args: { token: SECRET }, result: `KEY=${KEY} db://a:${SECRET}@b` }),
      event("run_completed"),
    );
    const clean = await imported(new Provrun(scratchDir()).answer("Hello").output("a.txt", "Hello"));
    for (const { id } of [masked, clean]) {
      const sizeFor = async (reader: Client) => (await (await reader.fetch(`${runPath(id)}/export`)).blob()).size;
      expect(await sizeFor(await share(member, id, "bodies"))).toBe(await sizeFor(member));
    }
  });
});
