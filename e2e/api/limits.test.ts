import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { MIB } from "@/lib/errors/limits";
import { runPath } from "../support/client";
import { ROOT, scratchDir } from "../support/command";
import { Site, type Member } from "../support/site";
import { event, smallRun } from "../support/writer";

// The heap is capped outright. Buffers lie outside it, so the process's peak is checked as well.
const HEAP_MIB = 384;
const PEAK_MIB = 1024;

const INGEST_PATHS = ["/api/ingest/runs/large", "/v1/traces", "/v1/logs", "/langsmith/runs/batch"];

let site: Site;
let engineer: Member;

beforeAll(async () => {
  site = await Site.start({ NODE_OPTIONS: `--max-old-space-size=${HEAP_MIB}` });
  engineer = await site.member("bodies");
});
afterEach(async () => {
  await (await site.writer()).append(...smallRun());
  if (process.platform !== "linux") return;
  const status = readFileSync(`/proc/${site.server?.child.pid}/status`, "utf8");
  expect(Number(/VmHWM:\s+(\d+)/.exec(status)?.[1]) / 1024).toBeLessThan(PEAK_MIB);
});
afterAll(() => site.close());

async function post(to: string, body: BodyInit, more: Record<string, string> = {}) {
  const client = await site.ingest();
  const headers = { "content-type": "application/json", "x-api-key": client.token as string, ...more };
  const response = await client.fetch(to, { method: "POST", headers, body, duplex: "half" } as RequestInit);
  await response.arrayBuffer();
  return response.status;
}

test("a gzip bomb of 4 GiB is refused on every ingest route", async () => {
  const bomb = Buffer.concat(Array(256).fill(gzipSync(Buffer.alloc(16 * MIB, " "))));
  for (const to of INGEST_PATHS) expect([to, await post(to, bomb, { "content-encoding": "gzip" })]).toEqual([to, 413]);
});

test("a request of 64 MiB is taken, and one byte more is refused, with or without a stated length", async () => {
  const body = Buffer.alloc(64 * MIB + 1, " ");
  body.write(JSON.stringify({ from: 0, entries: smallRun() }));
  expect(await post("/api/ingest/runs/largest", body)).toBe(413);
  expect(await post("/api/ingest/runs/largest", new Blob([body]).stream())).toBe(413);
  expect(await post("/api/ingest/runs/largest", body.subarray(0, -1))).toBe(200);
  expect((await engineer.run("largest")).answer).toBe("Hello");
});

test("a payload of 32 MiB is taken and replayed, and one byte more is refused", async () => {
  const writer = await (await site.writer()).append(event("run_created"));
  // Its quotes count.
  const payload = "x".repeat(32 * MIB - 2);
  const refused = await writer.post({ from: 1, entries: [event("note_added", {}, `${payload}x`)] });
  expect([refused.status, (await refused.json()).code]).toEqual([413, "payload_too_large"]);

  await writer.append(event("note_added", {}, payload), event("run_completed"));
  expect((await engineer.items(`${runPath(writer.id)}/replay`))[1].payload === payload).toBe(true);
});

test.each(["é", "東"])("a payload that is one word of three million %s is taken", async (letter) => {
  const { id } = await (await site.writer()).append(...smallRun({ prompt: letter.repeat(3_000_000) }));
  expect((await engineer.run(id)).answer).toBe("Hello");
});

test("an output of 256 MiB is taken, and a larger one is left out by name", async () => {
  const scratch = scratchDir();
  onTestFinished(() => rmSync(scratch, { recursive: true }));
  const [id] = readdirSync(path.join(ROOT, "samples"));
  cpSync(path.join(ROOT, "samples", id), path.join(scratch, id), { recursive: true });
  mkdirSync(path.join(scratch, id, "output"), { recursive: true });
  for (const [name, bytes] of Object.entries({ "largest.bin": 256 * MIB, "too-large.bin": 256 * MIB + 1 })) {
    writeFileSync(path.join(scratch, id, "output", name), "");
    truncateSync(path.join(scratch, id, "output", name), bytes);
  }

  const env = { RUNGLASS_URL: site.url, RUNGLASS_KEY: (await site.ingest()).token };
  expect((await site.run(["push", scratch], { env })).stderr).toMatch(/too-large\.bin .*256 MiB/);
  const stored = (await engineer.run(id)).outputs?.filter(({ name }) => name.endsWith(".bin"));
  expect(stored).toMatchObject([{ name: "largest.bin", size: 256 * MIB }]);
});

test("a run takes its millionth event, refuses the next, and can still be ended", async () => {
  const writer = await (await site.writer()).append(event("run_created"));
  // Sending a million events takes minutes, so the run is told that it has had all but one.
  const [{ head }] = await site.sql(`SELECT "head" FROM "Run" WHERE "id" = $1`, writer.id);
  const nearlyFull = JSON.stringify({ ...JSON.parse(head), eventsBefore: 999_999 });
  await site.sql(`UPDATE "Run" SET "head" = $1 WHERE "id" = $2`, nearlyFull, writer.id);

  await writer.append(event("note_added"));
  const refused = await writer.post({ from: 2, entries: [event("note_added")] });
  expect([refused.status, (await refused.json()).code]).toEqual([413, "too_many_events"]);
  await writer.append(event("run_completed"));
});

test("data nested 200 deep is taken, and deeper is refused however deep it goes", async () => {
  const postAt = (depth: number) => {
    const data = `${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`;
    return post(
      `/api/ingest/runs/deep-${depth}`,
      `{"from":0,"entries":[{"type":"event","event":"run_created","data":${data}}]}`,
    );
  };
  expect([await postAt(200), await postAt(201), await postAt(2_000_000)]).toEqual([200, 400, 400]);
});
