// Captures of clients that tell of an agent outside its own span: in log records, or on the steps inside it.
import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { conversationOf } from "@/lib/outline/conversation/read";
import { Outline } from "@/lib/outline/tree/outline";
import { isRepeatedCall } from "@/lib/outline/tree/repeated-call";
import { treeOf } from "@/lib/outline/tree/tree";
import { runPath, type Client } from "../support/client";
import { LocalSite } from "../support/local-site";
import type { Member } from "../support/site";
import { newTraceId } from "../support/spans";

interface Item {
  path: string;
  text: string;
}

let site: LocalSite, reader: Member, exporter: Client;
beforeAll(async () => {
  site = await LocalSite.start();
  [reader, exporter] = [await site.member("bodies"), await site.ingest()];
});
afterAll(() => site.close());

/** One run of a case under a new id, with a request for each span and each log record. */
function capture(name: string, index = 0): { id: string; items: Item[] } {
  const read = (file: string) => readFileSync(`fixtures/cases/${name}/${file}`, "utf8").trim();
  const [id, captured] = [newTraceId(), JSON.parse(read("expected.json")).runs[index].id];
  const items = read("requests.jsonl")
    .split("\n")
    .flatMap((line) => {
      const { path, body } = JSON.parse(line.replaceAll(captured, id));
      const [resources, scopes, list] =
        path === "/v1/logs" ? ["resourceLogs", "scopeLogs", "logRecords"] : ["resourceSpans", "scopeSpans", "spans"];
      return body[resources].flatMap(({ resource, [scopes]: all }) =>
        all.flatMap(({ scope, [list]: own }) =>
          own
            .filter(({ traceId }) => traceId === id)
            .map((item) => JSON.stringify({ [resources]: [{ resource, [scopes]: [{ scope, [list]: [item] }] }] }))
            .map((text) => ({ path, text })),
        ),
      );
    });
  return { id, items };
}

/** Neighbours of one kind go in one request. */
async function send(items: Item[]) {
  for (let from = 0, to = 1; from < items.length; from = to++) {
    const { path } = items[from];
    while (items[to]?.path === path) to++;
    const resources = items.slice(from, to).flatMap(({ text }) => Object.values(JSON.parse(text)).flat());
    const body = JSON.stringify({ [path === "/v1/logs" ? "resourceLogs" : "resourceSpans"]: resources });
    await exporter.text(path, { method: "POST", headers: { "content-type": "application/json" }, body });
  }
}

const isLog = ({ path }: Item) => path === "/v1/logs";
const turnsOf = async (id: string) => (await reader.json(`${runPath(id)}/conversation`)).turns.map(({ text }) => text);
const stepsOf = async (id: string) => (await reader.json(`${runPath(id)}/outline`)).steps;
const failuresOf = async (id: string) =>
  (await stepsOf(id)).filter(({ error }) => error).map(({ kind, name, error }) => [kind, name, error]);

const ORDERS: [string, (items: Item[]) => Item[]][] = [
  ["logs first", (items) => [...items.filter(isLog), ...items.filter((item) => !isLog(item))]],
  ["the last span first", (items) => [...items.filter((item) => !isLog(item)).reverse(), ...items.filter(isLog)]],
];

describe.each([
  ["claude-code-with-logs", "claude-code", ["Read", "Bash"]],
  ["codex-with-logs", "codex_exec", ["exec_command", "no_such_tool"]],
  ["llamaindex-python-agent", "Triage Agent", ["broken"]],
])("%s", (name, agent, failed) => {
  test.each(ORDERS)("has its agent, its two turns and its failed tools, with %s", async (_, arranged) => {
    const { id, items } = capture(name);
    await send(arranged(items));
    await site.pass(60);

    expect(await reader.run(id)).toMatchObject({ agent, status: "completed", flags: ["step_failed"] });
    expect(await turnsOf(id)).toEqual(["UNTIDY find the zebra", "Untidy zebra answer."]);
    expect((await failuresOf(id)).map(([kind, tool]) => [kind, tool])).toEqual(failed.map((tool) => ["tool", tool]));
    for (const part of ["", "/outline", "/replay"]) {
      expect(await reader.text(`${runPath(id)}${part}?level=bodies`)).toContain("zebra");
      expect(await reader.text(`${runPath(id)}${part}?level=names`)).not.toMatch(/zebra|No such file/);
    }
  });
});

test("Claude Code's words before a tool are no answer while its last reply is still on the way", async () => {
  const { id, items } = capture("claude-code-with-logs");
  const isLast = ({ text }: Item) => text.includes("Untidy zebra answer.");
  await send(items.filter((item) => !isLast(item)));
  expect(await reader.run(id)).toMatchObject({ status: "completed", answer: null });
  expect(await turnsOf(id)).toEqual(["UNTIDY find the zebra", null]);

  await send(items.filter(isLast));
  expect((await reader.run(id)).answer).toBe("Untidy zebra answer.");
});

test("a prompt to Claude Code has its title while it runs", async () => {
  const { id, items } = capture("claude-code-with-logs");
  await send(items.filter(({ text }) => !text.includes('"name":"claude_code.interaction"')));
  expect(await reader.run(id)).toMatchObject({ status: "running", title: "UNTIDY find the zebra", answer: null });
  expect(await turnsOf(id)).not.toContain("Sub zebra says three.");
});

test("a tool that Claude Code was not allowed to run has not succeeded", async () => {
  const { id, items } = capture("claude-code-with-logs", 2);
  await send(items);
  expect(await failuresOf(id)).toEqual([["tool", "Write", "PermissionDenied: The tool was not allowed to run."]]);
});

test("a turn of Codex runs until its own span ends, though the request that began it ended at once", async () => {
  const { id, items } = capture("codex-with-logs");
  const isTurn = ({ text }: Item) => text.includes('"name":"session_task.turn"');
  await send(items.filter((item) => !isTurn(item)));
  await site.pass(60);
  expect(await reader.run(id)).toMatchObject({ status: "running", cost_usd: expect.closeTo(0.00405, 8) });

  await send(items.filter(isTurn));
  expect((await reader.run(id)).status).toBe("completed");
});

test.each(ORDERS)("Strands' counts outrank those of botocore inside its call, with %s", async (_, arranged) => {
  const { id, items } = capture("strands-over-botocore");
  for (const item of arranged(items)) await send([item]);
  expect(await reader.run(id)).toMatchObject({ input_tokens: 2000, cache_read_tokens: 1600, cost_is_partial: false });
});

test("a call that Strands and botocore both report is listed once", async () => {
  const { id, items } = capture("strands-over-botocore");
  await send(items);
  await site.pass(60);
  const outline = new Outline();
  for (const line of (await reader.text(`${runPath(id)}/replay`)).trim().split("\n")) outline.add(JSON.parse(line));
  const calls = treeOf(outline).nodes.filter(({ step }) => step.kind === "model");
  expect(calls.map(isRepeatedCall)).toEqual([false, true, false, true]);
});

test("a call to Bedrock shows each tool result once", async () => {
  const { id, items } = capture("bedrock-botocore");
  await send(items);
  const last = (await stepsOf(id)).at(-1);
  const { events } = await reader.json(`${runPath(id)}/step?step=${last.id}`);
  const payloads = await Promise.all(events.map(({ seq }) => reader.json(`${runPath(id)}/events/${seq}`)));
  const parts = payloads.flatMap(({ payload }) => conversationOf(payload).request).flatMap(({ parts }) => parts);
  expect(parts.filter(({ type }) => type === "tool_result")).toHaveLength(2);
});
