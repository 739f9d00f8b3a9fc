import { afterAll, beforeAll, expect, test } from "vitest";
import { conversationOf } from "@/lib/outline/conversation/read";
import type { RunOutline } from "@/lib/reader/step-view";
import { cases, sendCase, type ExpectedRun } from "../support/cases";
import { runPath } from "../support/client";
import { LocalSite } from "../support/local-site";
import type { Member } from "../support/site";
import { filesWith } from "../support/stored-bytes";

let site: LocalSite;
let reader: Member;
const statuses = new Map<string, number[]>();

beforeAll(async () => {
  site = await LocalSite.start();
  reader = await site.member("bodies");
  const { token } = await site.ingest();
  for (const { name } of cases()) statuses.set(name, await sendCase(site.url, token, name));
  await site.pass(60);
});
afterAll(() => site.close());

/** A run that is still open has no replay, so each step's events are read one by one. */
async function stepsOf(id: string, outline: RunOutline) {
  const stepOf = async (step: string) => {
    const detail = await reader.json(`${runPath(id)}/step?step=${encodeURIComponent(step)}`);
    const events = detail.events.map(({ part, seq }) => reader.json(`${runPath(id)}/events/${seq}?part=${part}`));
    return { ...detail, events: await Promise.all(events) };
  };
  return Promise.all(outline.steps.filter(({ kind }) => kind !== "missing").map((step) => stepOf(step.id)));
}

async function check(want: ExpectedRun) {
  const { model_calls, thread, user, error_contains, failure_began_in, max_duration_ms, stored_nowhere, ...rest } =
    want;
  const { readable, readable_tool_calls, media, tool_bodies, models, tools, cost_usd, ...exact } = rest;
  const run = await reader.run(want.id);
  const outline: RunOutline = await reader.json(`${runPath(want.id)}/outline?plumbing=1`);
  const steps = await stepsOf(want.id, outline);
  const events = steps.flatMap((step) => step.events);
  const said = (key: string) => events.flatMap(({ data }) => data.runglass?.[key] ?? []);
  const parts = events
    .flatMap(({ payload }) => Object.values(conversationOf(payload)).flat())
    .flatMap((message) => message.parts);
  const shown = (type: string, key: string) => parts.filter((part) => part.type === type).map((part) => part[key]);

  expect.soft(run).toMatchObject(exact);
  if (models) expect.soft(run.models.toSorted(), "models").toEqual(models);
  if (tools) expect.soft(run.tools.toSorted(), "tools").toEqual(tools);
  if (cost_usd !== undefined) expect.soft(run.cost_usd, "cost").toEqual(cost_usd && expect.closeTo(cost_usd, 8));
  if (model_calls !== undefined) {
    const calls = steps.filter(({ kind }) => kind === "model" || kind === "embedding");
    expect.soft(calls.length, "model calls").toBe(model_calls);
  }
  if (thread) expect.soft([...new Set(said("thread_id"))], "thread").toEqual([thread]);
  if (user) expect.soft([...new Set(said("user"))], "user").toEqual([user]);
  if (error_contains) expect.soft(run.error).toContain(error_contains);
  if (failure_began_in) {
    const origin = steps.find(({ id }) => id === outline.failure_began_in);
    expect.soft(origin?.name, "where the failure began").toBe(failure_began_in);
  }
  const texts = [...shown("text", "text"), ...shown("reasoning", "text")].map((text) => text.trim());
  for (const text of readable ?? []) expect.soft(texts, "readable").toContain(text);
  for (const name of readable_tool_calls ?? []) expect.soft(shown("tool_call", "name"), "tool calls").toContain(name);
  for (const type of media ?? []) expect.soft(shown("media", "mediaType"), "media").toContain(type);
  for (const [tool, { args, result }] of Object.entries(tool_bodies ?? {})) {
    expect
      .soft(steps.find(({ kind, name }) => kind === "tool" && name === tool))
      .toMatchObject({ input: expect.stringContaining(args), output: expect.stringContaining(result) });
  }
  for (const { duration_ms } of steps) {
    if (max_duration_ms === undefined || duration_ms === null) continue;
    expect.soft(duration_ms).toBeGreaterThanOrEqual(0);
    expect.soft(duration_ms).toBeLessThanOrEqual(max_duration_ms);
  }
  for (const secret of stored_nowhere ?? []) {
    // The log is compressed, so only its replay shows what it holds.
    const replies = JSON.stringify([run, steps]) + (await reader.text(`${runPath(want.id)}/replay`));
    expect.soft(replies).not.toContain(secret);
    expect.soft(filesWith(site, secret), `${secret} is stored`).toEqual([]);
  }
}

test.each(cases())("$name", async ({ name, runs, not_listed = [] }) => {
  expect(statuses.get(name)?.filter((status) => status >= 300)).toEqual([]);
  for (const want of runs) await check(want);
  if (not_listed.length === 0) return;

  const listed = (await reader.json("/api/runs?limit=200")).runs.map(({ id }) => id);
  expect(listed).toEqual(expect.arrayContaining(runs.map(({ id }) => id)));
  expect(not_listed.filter((id) => listed.includes(id))).toEqual([]);
  for (const id of not_listed) expect((await reader.run(id)).id).toBe(id);
});

test("a model call that ends before it starts has no duration", async () => {
  const { steps } = await reader.json(`${runPath("b5a690808c027d807a943a6d5c3ce73f")}/outline`);
  expect(steps.map(({ duration_ms }) => duration_ms)).toEqual([2000, null]);
});

test("a workflow that got over an error before it was reported has no failure in its log", async () => {
  const replay = await reader.text(`${runPath("01a2d5fa-8d86-7000-8000-02b7dc1b2a13")}/replay`);
  expect(replay).toContain("run_completed");
  expect(replay).not.toContain("run_failed");
});

test("a workflow that threw is ended after all of its steps", async () => {
  const replay = await reader.text(`${runPath("01a2d5f6-3e5f-7000-8000-01d5d9692703")}/replay`);
  expect(replay.match(/"run_(created|failed)"/g)).toEqual(['"run_created"', '"run_failed"']);
});
