// A tracer gives a run up when it is told `run_conflict`, so an honest retry must never be.
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { database } from "@/lib/db/client";
import { chunkOfEvent } from "@/lib/store/log/read-chunks";
import { LocalSite } from "../support/local-site";
import { must, Office } from "../support/office";
import { TO_SETTLE, TO_STALL } from "../support/site";
import { event, piece, type RunWriter } from "../support/writer";

let site: LocalSite;
let admin: Office;

beforeAll(async () => {
  site = await LocalSite.start();
  admin = await Office.withToken(site);
});
afterAll(() => site.close());

const TO_GIVE_UP = 25 * 3600;
const KEY = `sk-proj-${"Ab3dEf9h".repeat(6)}`;
const WORDS = [
  "a1",
  "look it up",
  "ana@example.com",
  "+14155550123",
  "4111111111111111",
  "CUST/123456",
  KEY,
  "é\0\ud83d",
];
const TYPES = "run_created step_started model_called tool_called span_recorded step_failed run_completed run_failed";
const TIMES = [
  "2026-11-12T10:00:00Z",
  "2026-11-12T10:00:00.123456789+05:45",
  "1969-12-31T23:59:59.999999999-08:00",
  "0000-01-01T00:00:00+14:00",
  "9999-12-31T23:59:59.999999-12:00",
  "2028-02-29T00:00:00.000000Z",
];

const word = fc.constantFrom(...WORDS);
const stepId = fc.oneof(word, word, fc.constantFrom(undefined, null, "", 7, 1.5, ["a1"], "#1", "x".repeat(300)));
const entry = fc.oneof(
  word.map((id) => piece(id, "Hello ")),
  fc
    .tuple(
      fc.oneof(fc.constantFrom(...TYPES.split(" ")), word),
      fc.record({ span_id: stepId, parent_span_id: stepId, runglass: fc.record({ root: fc.boolean() }) }),
      fc.constantFrom(undefined, ...TIMES),
    )
    .map(([type, data, time]) => event(type, data, { response: "Hello there" }, time)),
);
const keeping = fc.record({
  store: fc.constantFrom("bodies", "usage", "names"),
  masks: fc.constantFrom([], ["emails", "phones", "cards"]),
  patterns: fc.constantFrom([], ["CUST.[0-9]+"]),
});
const happening = fc.oneof(keeping, fc.constantFrom(0, TO_SETTLE, TO_STALL, TO_GIVE_UP, "erasure" as const));

async function nextAfter(writer: RunWriter, batch: object): Promise<unknown> {
  const reply = await (await writer.post(batch)).json();
  return reply.next ?? reply;
}

test("a retry is never a conflict, whatever became of the run and its project meanwhile", async () => {
  const project = await admin.add("project");
  const keep = (settings: object) => admin.admin("PATCH", `projects/${project}/keeping`, settings);
  const rounds = fc.array(fc.tuple(fc.array(entry, { minLength: 1, maxLength: 8 }), happening, fc.nat()), {
    minLength: 1,
    maxLength: 4,
  });
  const property = fc.asyncProperty(keeping, fc.constantFrom(undefined, "w"), rounds, async (first, name, rounds) => {
    await keep(first);
    const writer = await site.writer(undefined, project);
    const sent: object[] = [];
    const sendFrom = async (from: number, to = sent.length) =>
      expect(await nextAfter(writer, { from, writer: name, entries: sent.slice(from, to) })).toBe(sent.length);

    for (const [entries, happens, place] of rounds) {
      await sendFrom(sent.push(...entries) - entries.length);
      if (typeof happens === "number") await site.pass(happens);
      else if (happens !== "erasure") await keep(happens);
      else await must(admin.send("POST", "/api/storage/erase", { by: "run", project, value: writer.id }));
      const from = place % sent.length;
      await sendFrom(from, from + 1);
      await sendFrom(from);
      await sendFrom(0);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("an id that was masked is no conflict once the mask is gone, and the reply confirms no guess at it", async () => {
  const project = await admin.add("project");
  const writer = await site.writer(undefined, project);
  const send = (id: string) =>
    nextAfter(writer, { from: 0, writer: "w", entries: [event("tool_called", { span_id: id })] });
  await admin.admin("PATCH", `projects/${project}/keeping`, { masks: ["emails"] });
  await send("ana@example.com");
  await admin.admin("PATCH", `projects/${project}/keeping`, { masks: [] });
  expect([await send("ana@example.com"), await send("bo@example.com")]).toEqual([1, 1]);
  expect(await send("a1")).toMatchObject({ code: "run_conflict" });
});

test("in a long run with much text, only an entry that is near an end is looked for", async () => {
  const writer = await site.writer();
  const step = (id: string) => [piece(id, "Hel"), piece(id, "lo"), event("model_called", { span_id: id })];
  const entries = Array.from({ length: 8000 }, (_, at) => step(`s${at}`)).flat();
  const send = (from: number, sent: object[]) => nextAfter(writer, { from, writer: "w", entries: sent });
  await send(0, entries);

  for (const from of [0, 12_000, 23_997]) expect(await send(from, entries.slice(from))).toBe(24_000);
  for (const from of [0, 23_997]) expect(await send(from, step("other"))).toMatchObject({ code: "run_conflict" });
  expect(await send(0, [...entries.slice(0, -3), ...step("other")])).toMatchObject({ code: "run_conflict" });
  expect(await send(12_000, step("other"))).toBe(24_000);
});

test("an event's chunk is found among thousands", async () => {
  // Each ending closes a chunk, which also holds the opening that the server adds.
  const { id } = await (await site.writer()).append(...Array.from({ length: 4200 }, () => event("run_completed")));
  const db = await database();
  const { key } = await db.run.findFirstOrThrow({ where: { id } });
  for (const position of [0, 1, 4199, 4200, 4201, 8399])
    expect(await chunkOfEvent(db, key, 4200, position)).toMatchObject({ position: Math.floor(position / 2) });
});
