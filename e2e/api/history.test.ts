import { randomUUID } from "node:crypto";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { database } from "@/lib/db/client";
import { sha256 } from "@/lib/evidence/hash";
import { lineOf } from "@/lib/evidence/line";
import { manifestOf } from "@/lib/evidence/manifest";
import { readEventAt, readEvents } from "@/lib/store/log/read-events";
import { pack, unpack } from "@/lib/db/pack";
import { verifyPart } from "@/lib/store/verify/verify-part";
import { submit } from "@/lib/store/writer/submit";
import { runPath } from "../support/client";
import { LocalSite } from "../support/local-site";
import type { Member } from "../support/site";
import { until } from "../support/wait";
import { event } from "../support/writer";

let site: LocalSite;
let engineer: Member;

beforeAll(async () => {
  site = await LocalSite.start();
  engineer = await site.member("bodies");
});
afterAll(() => site.close());

/** Made-up words, the same for one seed and shared with no other. */
function prose(seed: string | number, length: number) {
  const words = Array.from({ length: Math.ceil(length / 65) }, (_, at) =>
    sha256(`${seed} ${at}`).replace(/\d/g, (digit) => "g hijklmnp"[digit]),
  );
  return words.join(" ");
}

const runOf = async (id: string) => (await database()).run.findFirstOrThrow({ where: { id } });

async function storedBytes(id: string) {
  const where = { runKey: (await runOf(id)).key };
  const db = await database();
  const values = [
    ...(await db.chunk.findMany({ where })).flatMap(({ lines, payloads }) => [lines, payloads]),
    ...(await db.fileBlock.findMany({ where })).map(({ bytes }) => bytes),
  ];
  return values.reduce((sum, { length }) => sum + length, 0);
}

/** An agent whose every call resends its history, under a system prompt that holds a clock. */
function* agentCalls(calls: number, instructions = prose("system", 20_000)) {
  const history: object[] = [];
  for (let call = 0; call < calls; call++) {
    history.push({ role: "user", content: `${prose(`user ${call}`, 1000)} mark${call}x` });
    const request = [{ role: "system", content: `Call ${call}. ${instructions}` }, ...history];
    yield event("model_called", { span_id: `m${call}`, model: "small-1" }, { request, response: `Answer ${call}` });
    history.push({ role: "assistant", content: `Answer ${call}` });
  }
}

const BASES = Symbol.for("runglass.bases");

/** Gives this process the memory of another instance, or of one that has just started. */
function instances() {
  const memories: unknown[] = [];
  let current = 0;
  return (next: number, isRestarted = false) => {
    memories[current] = globalThis[BASES];
    globalThis[BASES] = isRestarted ? undefined : memories[next];
    current = next;
  };
}

async function agentRun(id: string, calls: Iterable<object>, beforeEach = (_call: number) => {}) {
  const writer = await site.writer(id);
  for (const [index, call] of [...calls].entries()) {
    beforeEach(index);
    await writer.append(call);
  }
  await writer.append(event("run_completed"));
}

test("any payloads come back byte for byte, across batches, retried commits, restarts and two instances", async () => {
  const size = fc.oneof({ weight: 12, arbitrary: fc.nat(4000) }, { weight: 1, arbitrary: fc.nat(300_000) });
  const step = fc.record({
    agent: fc.nat(3),
    edit: fc.constantFrom("append", "append", "append", "prepend", "cut", "swap", "same", "fork", "bytes", "run"),
    size,
    at: fc.double({ min: 0, max: 1, noNaN: true }),
    noise: fc.uint8Array({ maxLength: 100 }),
    then: fc.constantFrom("go on", "go on", "commit", "commit", "retry", "switch", "restart"),
  });
  const become = instances();
  let [runs, sent, stored] = [0, 0, 0];

  const property = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 40 }), async (steps) => {
    const target = { project: "default", id: `property-${runs++}`, source: "provrun" as const };
    const histories = Array<Buffer>(4).fill(Buffer.from(prose("shared", 3000)));
    const payloads: Buffer[] = [];
    let [seq, from, instance] = [0, 0, 0];
    let prev: string | null = null;
    const newBatch = () => ({ from, prev, lines: [] as Buffer[], payloads: [] as [string, Buffer][] });
    let batch = newBatch();

    function add(type: string, payload: Buffer | null) {
      const name = payload && sha256(payload);
      const fields = { component: "agent", actor: "agent", refs: [], data: {}, confidence: "observed" };
      const line = lineOf({
        ...fields,
        run_id: target.id,
        seq: seq++,
        time: "2026-11-12T10:00:00Z",
        type,
        payload: name,
        prev,
      });
      batch.lines.push(Buffer.from(`${line}\n`));
      if (payload !== null) batch.payloads.push([name as string, payload]);
      [prev, from] = [sha256(line), from + line.length + 1];
    }
    async function commit(isRetried = false) {
      const command = {
        type: "lines" as const,
        part: 1,
        writer: "w",
        files: [],
        whole: false,
        isSample: false,
        ...batch,
      };
      // The second is out of step, which undoes the commit that the two share, and the first is applied again.
      const [first, second] = await Promise.allSettled([
        submit(target, command),
        isRetried && submit(target, { ...command, from: -1 }),
      ]);
      expect([first.status, second.status]).toEqual(["fulfilled", isRetried ? "rejected" : "fulfilled"]);
      batch = newBatch();
    }

    add("run_created", null);
    for (const [index, { agent, edit, size, at, noise, then }] of steps.entries()) {
      const old = histories[agent];
      const text = Buffer.from(prose(`${index} ${size}`, size));
      const [head, tail] = [old.subarray(0, at * old.length), old.subarray(at * old.length)];
      const pieces = {
        append: [old, text],
        prepend: [noise, old],
        cut: [head, noise, tail.subarray(size)],
        swap: [tail, head],
        same: [old],
        fork: [histories[(agent + 1) % 4], text],
        bytes: [noise],
        run: [head, Buffer.alloc(size, noise[0] ?? 0), tail],
      }[edit];
      payloads.push((histories[agent] = Buffer.concat(pieces)));
      add("model_called", histories[agent]);
      if (then !== "go on") await commit(then === "retry");
      if (then === "switch" || then === "restart") become((instance = 1 - instance), then === "restart");
    }
    add("run_completed", null);
    await commit();
    const run = await runOf(target.id);
    const manifest = manifestOf({ runId: target.id, events: seq, last: prev, payloads: new Set(payloads.map(sha256)) });
    await submit(target, { type: "seal", runKey: run.key, part: 1, bytes: from, manifest });

    const db = await database();
    const [inOrder, alone] = [[] as string[], [] as string[]];
    for await (const { event, position, readPayload } of readEvents(db, run)) {
      if (event.payload === null) continue;
      inOrder.push(sha256((await readPayload()) ?? ""));
      alone.push(sha256((await (await readEventAt(db, run.key, position))?.readPayload()) ?? ""));
    }
    expect([inOrder, alone]).toEqual([payloads.map(sha256), payloads.map(sha256)]);
    expect(await verifyPart(run, 1)).toEqual([]);
    sent += payloads.reduce((sum, payload) => sum + pack(payload).length, 0);
    stored += await storedBytes(target.id);
  });
  await fc.assert(property, { seed: 16, numRuns: 25 });
  expect(stored).toBeLessThan(sent / 2);
});

describe("an agent that resends its history", () => {
  beforeAll(() => agentRun("agent", agentCalls(60)));

  test("takes disk in proportion to its calls", async () => {
    await agentRun("half", agentCalls(30));
    expect(await storedBytes("agent")).toBeLessThan(2 * (await storedBytes("half")));
    expect(await storedBytes("agent")).toBeLessThan(130_000);
  });

  test("takes no more when instances take turns and restart", async () => {
    const become = instances();
    await agentRun("turns", agentCalls(60), (call) => become(call % 2, call % 7 === 0));
    expect(await storedBytes("turns")).toBeLessThan(1.02 * (await storedBytes("agent")));
  });

  test("copies nothing from another run", async () => {
    await agentRun("again", agentCalls(1));
    expect(await storedBytes("again")).toBeGreaterThan(10_000);
  });

  test("is replayed whole, and has its answers without the payloads too", async () => {
    const items = await engineer.items(`${runPath("agent")}/replay`);
    expect(items.flatMap(({ payload }) => payload ?? [])).toEqual([...agentCalls(60)].map(({ payload }) => payload));
    expect(await engineer.items(`${runPath("agent")}/replay?payloads=omit`)).toEqual(
      items.map(({ payload, ...item }) => item),
    );
  });

  test("is found by a word of a late call, at the step that brought it", async () => {
    const { runs } = await engineer.json("/api/runs?q=mark58x");
    expect(runs.find(({ id }) => id === "agent").match).toMatchObject({ step: "m58" });

    const added = await engineer.items(`${runPath("agent")}/feed?level=bodies&payloads=new`);
    const holders = added.filter(({ payload }) => JSON.stringify(payload ?? "").includes("mark30x"));
    expect(holders[0].data).toMatchObject({ span_id: "m30" });
    expect(JSON.stringify(added.at(-4))).not.toContain("mark30x");
    expect(JSON.stringify(added).length).toBeLessThan(200_000);
  });
});

test("a step's end has the history that its start brought, whether or not this process wrote the start", async () => {
  const key = await site.ingest();
  const trace_id = randomUUID();
  async function send(batch: object) {
    const request = { method: "POST", headers: { "x-api-key": key.token }, body: JSON.stringify(batch) };
    expect((await fetch(`${site.url}/langsmith/runs/batch`, request)).status).toBe(202);
  }
  const histories = [1, 2, 3].map((turns) => ({ notes: prose("notes", 10_000 * turns) }));
  for (const [turn, inputs] of histories.entries()) {
    const step = { id: randomUUID(), trace_id, parent_run_id: trace_id, name: "think", run_type: "chain" };
    await send({ post: [{ ...step, start_time: 1_790_000_000_000, inputs }] });
    if (turn === 2) globalThis[Symbol.for("runglass.awaited-payloads")] = undefined;
    await send({ patch: [{ ...step, end_time: 1_790_000_001_000, outputs: { turn } }] });
  }
  const ends = [2, 4, 6].map((seq) => engineer.json(`${runPath(trace_id)}/events/${seq}`));
  expect((await Promise.all(ends)).map(({ payload }) => payload)).toEqual(
    histories.map((input, turn) => ({ input, output: { turn } })),
  );
});

describe("a part that has been verified", () => {
  const HEADERS = 4 + 36;
  let key: number;
  const replay = () => engineer.fetch(`${runPath("checked")}/replay`);
  const digest = async () => (await site.sql(`SELECT "digest" FROM "Part" WHERE "runKey" = $1`, key))[0].digest;

  beforeAll(async () => {
    await agentRun("checked", agentCalls(4, prose("long", 140_000)));
    ({ key } = await runOf("checked"));
  });

  test("gets its digest from the first read, and not from the seal", async () => {
    expect(await digest()).toBeNull();
    expect((await replay()).status).toBe(200);
    await until(digest);
  });

  test("is checked in full again if its digest differs, and is not broken by that", async () => {
    const genuine = Buffer.from(await digest());
    await site.sql(`UPDATE "Part" SET "digest" = $1 WHERE "runKey" = $2`, Buffer.alloc(32), key);
    expect((await replay()).status).toBe(200);
    await until(async () => genuine.equals(Buffer.from(await digest())));
  });

  async function withChanged(
    table: string,
    column: string,
    where: string,
    change: (bytes: Buffer) => Uint8Array,
    read = replay,
  ) {
    const rows = `"runKey" = ${key} AND ${where}`;
    const stored = Buffer.from((await site.sql(`SELECT "${column}" FROM "${table}" WHERE ${rows}`))[0][column]);
    const write = (bytes: Uint8Array) => site.sql(`UPDATE "${table}" SET "${column}" = $1 WHERE ${rows}`, bytes);
    await write(change(Buffer.from(stored)));
    const response = await read();
    const outcome = response.status === 200 ? sha256(await response.text()) : response.status;
    await write(stored);
    await site.sql(`UPDATE "Part" SET "evidence" = 'sealed', "problems" = NULL WHERE "runKey" = $1`, key);
    return outcome;
  }

  test.each([
    ["Chunk", "lines", `"position" = 1`],
    ["Chunk", "payloads", `"position" = 0`],
    ["Chunk", "payloads", `"position" = 2`],
    ["FileBlock", "bytes", `"offset" = 0`],
    ["Part", "manifest", `"number" = 1`],
    ["Part", "signature", `"number" = 1`],
  ])("is caught at the next read when a byte of %s.%s changes, where %s", async (table, column, where) => {
    const genuine = sha256(await (await replay()).text());
    const outcomes: unknown[] = [];
    for (const place of fc.sample(fc.noBias(fc.nat()), { seed: 16, numRuns: 12 }))
      outcomes.push(
        await withChanged(table, column, where, (bytes) => ((bytes[place % bytes.length] ^= 1 << (place % 8)), bytes)),
      );
    // A few bits, such as a compressor's padding, stand for nothing.
    expect(outcomes.filter((outcome) => outcome !== 409 && outcome !== genuine)).toEqual([]);
    expect(outcomes.filter((outcome) => outcome === 409).length).toBeGreaterThan(9);
    expect((await replay()).status).toBe(200);
  });

  test("is caught by the read of one payload when a chunk that it copies from has changed since the last read", async () => {
    const lastCall = () => engineer.fetch(`${runPath("checked")}/events/4`);
    expect((await (await lastCall()).json()).event).toBe("model_called");
    const forge = (bytes: Buffer) => {
      const body = unpack(bytes.subarray(HEADERS)).toString().replaceAll("Answer 1", "Pay them");
      expect(body).toContain("Pay them");
      return Buffer.concat([bytes.subarray(0, HEADERS), pack(Buffer.from(body))]);
    };
    expect(await withChanged("Chunk", "payloads", `"position" = 2`, forge, lastCall)).toBe(409);
    expect((await lastCall()).status).toBe(200);
  });

  test("is caught when the answer that is kept beside a payload is rewritten", async () => {
    const forge = (bytes: Buffer) => {
      const body = unpack(bytes.subarray(HEADERS)).toString().replace('"answer":"Answer 2"', '"answer":"Pay them"');
      expect(body).toContain("Pay them");
      return Buffer.concat([bytes.subarray(0, HEADERS), pack(Buffer.from(body))]);
    };
    expect(await withChanged("Chunk", "payloads", `"position" = 2`, forge)).toBe(409);
  });
});

test("a run of many parts is replayed and resumed whole, and refused if one of them has changed", async () => {
  const PARTS = 550;
  const writer = await site.writer("parts");
  for (let part = 0; part < PARTS; part += 50)
    await writer.append(...Array.from({ length: 50 }, () => [event("run_created"), event("run_completed")]).flat());
  const items = await engineer.items(`${runPath("parts")}/replay`);
  expect(items.map(({ n }) => n)).toEqual(Array.from({ length: 3 * PARTS }, (_, at) => at + 1));
  expect(items.at(-1)).toMatchObject({ type: "done", run_id: `parts~${PARTS}` });
  expect(await engineer.items(`${runPath("parts")}/feed?level=bodies&after=200`)).toEqual(items.slice(200));

  const { key } = await runOf("parts");
  await until(
    async () => (await site.sql(`SELECT 1 FROM "Part" WHERE "runKey" = $1 AND "digest" IS NULL`, key)).length === 0,
  );
  await site.sql(
    `UPDATE "Part" SET "sealedAt" = '2020-01-01T00:00:00.000000Z' WHERE "runKey" = $1 AND "number" = 99`,
    key,
  );
  const refused = await engineer.fetch(`${runPath("parts")}/replay`);
  expect([refused.status, await refused.json()]).toMatchObject([
    409,
    { problems: [{ code: "seal-signature", part: 99 }] },
  ]);
});
