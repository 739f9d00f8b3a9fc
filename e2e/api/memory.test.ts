// Clients that inflate or stall, against a server with its default settings.
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { gzipSync } from "node:zlib";
import { afterEach, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { MIB } from "@/lib/errors/limits";
import { runPath } from "../support/client";
import { Site } from "../support/site";
import { event, smallRun } from "../support/writer";

const PEAK_MIB = 700;
const PAYLOAD_BYTES = 30 * MIB;

describe.runIf(process.platform === "linux")("the server stays under 700 MiB, and others go on", () => {
  let site: Site;
  beforeEach(async () => void (site = await Site.start()));
  afterEach(() => site.close());

  async function expectUnharmed() {
    await (await site.writer()).append(...smallRun());
    const status = readFileSync(`/proc/${site.server?.child.pid}/status`, "utf8");
    expect(Number(/VmHWM:\s+(\d+)/.exec(status)?.[1]) / 1024).toBeLessThan(PEAK_MIB);
  }

  const largeRun = (result: string) => [event("tool_called", { span_id: "t" }, { result }), event("run_completed")];

  test("with sixteen small gzip requests that inflate to 30 MiB each", async () => {
    const sender = await site.ingest();
    const body = gzipSync(JSON.stringify({ from: 0, entries: largeRun("x".repeat(PAYLOAD_BYTES)) }));
    async function send(id: string): Promise<number> {
      const headers = { "content-encoding": "gzip" };
      const { status } = await sender.fetch(`/api/ingest/runs/${id}`, { method: "POST", headers, body });
      return status === 503 ? send(id) : status;
    }
    const statuses = await Promise.all(Array.from({ length: 16 }, (_, index) => send(`inflated-${index}`)));
    expect(new Set(statuses)).toEqual(new Set([200]));
    await expectUnharmed();
  });

  test.each(["feed?level=bodies", "events/1"])("with twelve viewers who stop reading 30 MiB of %s", async (route) => {
    const text = randomBytes(0.75 * PAYLOAD_BYTES).toString("base64");
    const { id } = await (await site.writer()).append(...largeRun(text));
    // Writing has a peak of its own.
    await site.stop();
    await site.serve();
    const viewer = await site.member("bodies");
    async function stall() {
      const reader = (await viewer.fetch(`${runPath(id)}/${route}`)).body?.getReader();
      for (let read = 0; read < MIB;) read += (await reader?.read())?.value?.length ?? Infinity;
      return reader;
    }
    const readers = await Promise.all(Array.from({ length: 12 }, stall));
    await expectUnharmed();
    await Promise.all(readers.map((reader) => reader?.cancel()));
  });

  test("with two uploads that pause", async () => {
    const headers = { authorization: `Bearer ${(await site.ingest()).token}`, "content-length": 64 * MIB };
    for (const id of ["first", "second"]) {
      const upload = request(`${site.url}/api/ingest/runs/${id}`, { method: "POST", headers }).on("error", () => {});
      onTestFinished(() => void upload.destroy());
      await new Promise((sent) => upload.write(Buffer.alloc(60 * MIB, " "), sent));
    }
    await (await site.writer()).append(...largeRun("x".repeat(4 * MIB)));
    await expectUnharmed();
  });
});
