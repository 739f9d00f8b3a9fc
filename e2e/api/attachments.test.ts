import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { promisify } from "node:util";
import { Client, RunTree } from "langsmith";
import { afterAll, beforeAll, expect, test } from "vitest";
import { MIB } from "@/lib/errors/limits";
import { attachmentsOf } from "@/lib/outline/conversation/attachments";
import { runPath } from "../support/client";
import { LocalSite } from "../support/local-site";
import type { Member } from "../support/site";

const PYTHON = process.env.RUNGLASS_TEST_PYTHON;
const SCAN = Uint8Array.from({ length: 256 }, (_, byte) => byte);
const STORED = [
  { name: "scan", mediaType: "application/pdf", size: 256, base64: Buffer.from(SCAN).toString("base64") },
  { name: "notes", mediaType: "text/plain", text: "Zürich invoice" },
];

let site: LocalSite, key: string, reader: Member;
beforeAll(async () => {
  site = await LocalSite.start();
  [{ token: key }, reader] = await Promise.all([site.ingest(), site.member("bodies")]);
});
afterAll(() => site.close());

async function storedFiles(id: string) {
  await site.pass(60);
  const items = await reader.items(`${runPath(id)}/replay`);
  return attachmentsOf(items.find(({ event }) => event === "span_recorded").payload);
}

function upload(parts: Record<string, string | Blob>) {
  const body = new FormData();
  for (const [name, content] of Object.entries(parts)) body.append(name, content);
  return fetch(`${site.url}/langsmith/runs/multipart`, { method: "POST", headers: { "x-api-key": key }, body });
}

test.each([true, false])(
  "the JavaScript client's attachments are kept whole, and only for bodies, with batching %s",
  async (autoBatchTracing) => {
    const client = new Client({ apiUrl: `${site.url}/langsmith`, apiKey: key, autoBatchTracing });
    const attachments = { scan: ["application/pdf", SCAN], notes: ["text/plain", Buffer.from("Zürich invoice")] };
    const run = new RunTree({ name: "read_scan", client, attachments } as never);
    await run.postRun();
    await run.end({ output: "read" });
    await run.patchRun();
    await client.awaitPendingTraceBatches();

    expect(await storedFiles(run.id)).toMatchObject(STORED);
    expect(await reader.text(`${runPath(run.id)}/replay?level=usage`)).not.toMatch(/attachment|notes|pdf|invoice/);
    expect((await reader.json("/api/runs?q=invoice")).runs.map(({ id }) => id)).toContain(run.id);
  },
);

test.skipIf(!PYTHON).each(["batched", "single"])("so are the Python client's, %s, with no warning", async (mode) => {
  const env = { LANGSMITH_TRACING: "true", LANGSMITH_ENDPOINT: `${site.url}/langsmith`, LANGSMITH_API_KEY: key };
  const { stdout, stderr } = await promisify(execFile)(PYTHON, ["e2e/clients/attachments.py", mode], { env } as never);
  expect(stderr).toBe("");
  expect(await storedFiles(String(stdout).trim())).toMatchObject(STORED);
});

test("a credential is removed from a file of text, whatever its type and encoding", async () => {
  const id = randomUUID();
  const settings = (value: string) => `CAFÉ=1\nAPI_KEY=${value}\n`;
  const files = (value: string) => ({
    untyped: Buffer.from(settings(value)),
    latin: Buffer.from(settings(value), "latin1"),
    wide: Buffer.from(`\ufeff${settings(value)}`, "utf16le"),
  });
  const parts = Object.entries(files("a81kd93jf7")).map(([name, bytes]) => [
    `attachment.${id}.${name}`,
    new Blob([new Uint8Array(bytes)], { type: "application/octet-stream" }),
  ]);
  const run = JSON.stringify({ trace_id: id, run_type: "chain", end_time: Date.now() });
  await upload({ [`post.${id}`]: run, ...Object.fromEntries(parts) });

  const stored = (await storedFiles(id)).map(({ name, text, base64 }) => [
    name,
    text === null ? Buffer.from(base64 ?? "", "base64") : Buffer.from(text),
  ]);
  expect(Object.fromEntries(stored)).toEqual(files("[credential removed]"));
});

test("what cannot be stored is counted in the reply, and costs the step nothing else", async () => {
  const id = randomUUID();
  const response = await upload({
    [`post.${id}`]: JSON.stringify({ trace_id: id, run_type: "chain", end_time: Date.now() }),
    [`attachment.${id}.video`]: new Blob([new Uint8Array(22 * MIB)], { type: "video/mp4" }),
    [`attachment.${id}.scan`]: new Blob([SCAN], { type: "application/pdf" }),
    [`attachment.${randomUUID()}.stray`]: "of no run",
    [`feedback.${randomUUID()}`]: "{}",
  });
  expect([response.status, (await response.json()).rejected]).toEqual([202, 3]);
  expect(await storedFiles(id)).toMatchObject([{ name: "video", size: 22 * MIB, base64: null }, STORED[0]]);
});

test("a zstd body that is damaged, or inflates past the limit, is refused", async () => {
  // A frame with no stated size, of blocks that each repeat one byte 128 Ki times.
  const block = (isLast: boolean) => [isLast ? 0x03 : 0x02, 0x00, 0x10, 0x20];
  const frame = (blocks: number) =>
    Uint8Array.from([
      ...[0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x38],
      ...Array.from({ length: blocks }, (_, index) => block(index === blocks - 1)).flat(),
    ]);
  const headers = { "x-api-key": key, "content-encoding": "zstd" };
  const codes = [];
  for (const body of [frame(1), frame(513), frame(2).subarray(0, 10)])
    codes.push(
      (await (await fetch(`${site.url}/langsmith/runs/batch`, { method: "POST", headers, body })).json()).code,
    );
  expect(codes).toEqual(["malformed", "bad_zstd", "bad_zstd"]);
});
