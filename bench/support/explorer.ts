// What the benchmark needs of a run explorer, and Runglass as one.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import path from "node:path";
import pLimit from "p-limit";
import { runPath } from "../../e2e/support/client";
import type { Env } from "../../e2e/support/command";
import { Site, type Member } from "../../e2e/support/site";
import { until } from "../../e2e/support/wait";
import type { RunPage } from "../../lib/reader/run-view";
import type { Load } from "./workload";

const CONCURRENT_REQUESTS = 4;

export interface Explorer {
  pid: number;
  /** Where OTLP requests go. Several addresses take turns. */
  urls: string[];
  headers: Record<string, string>;
  /** Throws unless the last trace can be found whole. */
  check(load: Load): Promise<void>;
  /** Reads what a page needs to draw the last trace's steps. */
  readOutline(load: Load): Promise<void>;
  diskBytes(): Promise<number>;
  close(): Promise<void>;
}

/** Posts a load, and resolves once all of it can be queried, with the time of each request's acknowledgement. */
export async function ingest(
  explorer: Explorer,
  load: Load,
  concurrency: number = CONCURRENT_REQUESTS,
): Promise<number[]> {
  const headers = { ...explorer.headers, "content-type": "application/x-protobuf" };
  const times = await pLimit(concurrency).map(load.requests, async (body, index) => {
    const response = await fetch(`${explorer.urls[index % explorer.urls.length]}/v1/traces`, {
      method: "POST",
      headers,
      body,
    });
    const reply = await response.text();
    assert.equal(response.status, 200, reply);
    return performance.now();
  });
  await explorer.check(load);
  return times;
}

export interface Runglass extends Explorer {
  site: Site;
  engineer: Member;
  /** Waits until every run is sealed, and checks the counts of all of them. */
  settled(loads: readonly Load[]): Promise<void>;
}

export async function startRunglass(env: Env = {}): Promise<Runglass> {
  // Short, so that sealing is paid for inside the measurement.
  const site = await Site.start({ RUNGLASS_SETTLE_SECONDS: "2", DATABASE_URL: undefined, ...env });
  const [engineer, key] = await Promise.all([site.member("bodies"), site.ingest()]);
  return {
    site,
    engineer,
    pid: site.server?.child.pid as number,
    urls: [site.url],
    headers: { authorization: `Bearer ${key.token}` },
    async check({ needle, lastTraceId, spansPerTrace }) {
      const { runs } = (await engineer.json(`/api/runs?q=${needle}`)) as RunPage;
      assert.deepEqual(
        runs.map(({ id, steps }) => [id, steps]),
        [[lastTraceId, spansPerTrace]],
      );
    },
    async readOutline({ lastTraceId, spansPerTrace }) {
      const items = await engineer.items(`${runPath(lastTraceId)}/feed?level=bodies&payloads=omit`);
      assert.ok(items.length > spansPerTrace && items.at(-1)?.type === "done");
    },
    async settled(loads) {
      await until(
        async () => (await site.sql(`SELECT 1 FROM "Run" WHERE "dueAt" IS NOT NULL LIMIT 1`)).length === 0,
        "every run to be sealed",
        300_000,
      );
      const [stored] = await site.sql(`SELECT sum("steps") AS "steps" FROM "Run" WHERE "evidence" = 'sealed'`);
      assert.equal(
        Number(stored.steps),
        loads.reduce((sum, { spans }) => sum + spans, 0),
      );
    },
    async diskBytes() {
      // A run's part in the totals is stored some seconds after it, or before a read of them.
      await engineer.text("/api/projects/default/overview");
      await site.sql("PRAGMA wal_checkpoint(TRUNCATE)");
      return statSync(path.join(site.dataDir, "runglass.db")).size;
    },
    close: () => site.close(),
  };
}

/** Runs some work on a server that is closed afterwards. */
export async function using<Server extends { close(): Promise<unknown> }, Result>(
  starting: Promise<Server>,
  work: (server: Server) => Promise<Result>,
): Promise<Result> {
  const server = await starting;
  try {
    return await work(server);
  } finally {
    await server.close();
  }
}
