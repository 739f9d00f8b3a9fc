// How long everyone else waits while the server does its heaviest work.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { request, type IncomingMessage } from "node:http";
import path from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "libsql";
import { runPath } from "../../e2e/support/client";
import { must } from "../../e2e/support/office";
import { exportOf, newTraceId, span } from "../../e2e/support/spans";
import { until } from "../../e2e/support/wait";
import { event, piece, smallRun } from "../../e2e/support/writer";
import { MIB } from "../../lib/errors/limits";
import { startRunglass, using, type Runglass } from "../support/explorer";
import { timed } from "../support/measure";
import { under, type Row } from "../support/row";
import { openFeed, watchDelays } from "../support/viewer";

const LIMIT_MS = 100;
const PROBE_GAP_MS = 20;

interface Stall {
  name: string;
  /** No run can be written meanwhile, so the other run's feed is opened again and again instead. */
  stopsWrites?: boolean;
  /** Does what is not measured, and gives the work. */
  prepare(runglass: Runglass): Promise<() => Promise<unknown>>;
}

function upload({ urls, headers }: Runglass, spans: unknown[]): () => Promise<void> {
  const body = Buffer.from(JSON.stringify(exportOf(...spans)));
  const options = { method: "POST", headers: { ...headers, "content-type": "application/json" } };
  return async () => {
    // `fetch` would first copy the body, and so hold up the probes of this process for a tenth of a second.
    const [response] = (await once(request(`${urls[0]}/v1/traces`, options).end(body), "response")) as [
      IncomingMessage,
    ];
    assert.deepEqual([response.statusCode, await json(response)], [200, {}]);
  };
}

async function holding({ site }: Runglass, begin: string, work: () => Promise<unknown>): Promise<void> {
  const other = new Database(path.join(site.dataDir, "runglass.db"));
  other.exec(`PRAGMA busy_timeout = 10000; ${begin}`);
  await work();
  other.exec("ROLLBACK");
  other.close();
}

async function smallRuns({ site }: Runglass): Promise<string[]> {
  const write = async (): Promise<string> => (await (await site.writer()).append(...smallRun())).id;
  return Promise.all(Array.from({ length: 8 }, write));
}

const STALLS: Stall[] = [
  {
    name: "one tool result of 26 MiB of ids",
    async prepare(runglass) {
      const ids = Array.from({ length: Math.floor((26 * MIB) / 37) }, () => randomUUID()).join(" ");
      const attributes = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.call.result": ids };
      return upload(runglass, [span(newTraceId(), 1, { attributes })]);
    },
  },
  {
    name: "one 54 MiB batch of embeddings",
    async prepare(runglass) {
      const vector = (): string => JSON.stringify(Array.from({ length: 1536 }, Math.random));
      const embedding = (): unknown =>
        span(newTraceId(), 1, { attributes: { "openinference.span.kind": "EMBEDDING", "output.value": vector() } });
      return upload(runglass, Array.from({ length: Math.floor((54 * MIB) / vector().length) }, embedding));
    },
  },
  {
    name: "`runglass reindex` beside an 8-run site",
    async prepare(runglass) {
      await smallRuns(runglass);
      return () => runglass.site.ok(["reindex"]);
    },
  },
  {
    name: "deleting a run while another connection reads",
    async prepare(runglass) {
      const [[id = ""], admin] = [await smallRuns(runglass), await runglass.site.member("bodies", { admin: true })];
      const remove = (): Promise<unknown> =>
        must(admin.send("POST", "/api/storage/delete", { by: "run", project: "default", value: id }));
      return () => holding(runglass, `BEGIN; SELECT count(*) FROM "Run"`, remove);
    },
  },
  {
    name: "another process holding the write lock for 4 s",
    stopsWrites: true,
    async prepare(runglass) {
      return async () => {
        let waiting: Promise<unknown> | undefined;
        await runglass.site.ingest();
        await holding(runglass, "BEGIN IMMEDIATE", () => ((waiting = smallRuns(runglass)), sleep(4000)));
        await waiting;
      };
    },
  },
  {
    name: "reading a run of 4,000 parts",
    async prepare({ site, engineer }) {
      const writer = await site.writer();
      const part = (index: number): object[] => [
        event("tool_called", { span_id: `t${index}` }),
        event("run_completed"),
      ];
      for (let from = 0; from < 4000; from += 100)
        await writer.append(...Array.from({ length: 100 }, (_, index) => part(from + index)).flat());
      return async () => {
        assert.equal((await engineer.run(writer.id)).parts, 4000);
        for (const read of ["outline", "feed?level=bodies"]) await engineer.text(`${runPath(writer.id)}/${read}`);
      };
    },
  },
];

async function longestWaits(runglass: Runglass, stall: Stall): Promise<[health: number, feed: number]> {
  const { site, engineer } = runglass;
  const work = await stall.prepare(runglass);
  const live = await (await site.writer()).append(event("run_created"));
  const [health, feed]: [number[], number[]] = [[], []];
  const viewer = await watchDelays(engineer, live.id, feed);
  const probeHealth = async (): Promise<unknown> => health.push(await timed(() => site.anonymous.text("/api/health")));
  const reopen = async (): Promise<void> => {
    const response = await openFeed(engineer, live.id);
    await once(response, "data");
    response.destroy();
  };
  const probeFeed = async (): Promise<unknown> =>
    stall.stopsWrites ? feed.push(await timed(reopen)) : live.append(piece("a1", String(performance.now())));

  let isDone = false;
  const keepAt = async (probe: () => Promise<unknown>): Promise<void> => {
    for (; !isDone; await sleep(PROBE_GAP_MS)) await probe();
  };
  const measured = async (): Promise<void> => {
    // The first probes load their code.
    await sleep(1000);
    health.length = feed.length = 0;
    await work();
    await sleep(300);
  };
  await Promise.all([keepAt(probeHealth), keepAt(probeFeed), measured().finally(() => (isDone = true))]);
  await until(() => viewer.lastN === live.sent, "the last piece");
  viewer.close();
  return [Math.max(...health), Math.max(...feed)];
}

export async function* measureStalls(): AsyncGenerator<Row> {
  for (const stall of STALLS) {
    const [health, feed] = await using(startRunglass(), (runglass) => longestWaits(runglass, stall));
    yield under(LIMIT_MS, `Longest wait for \`/api/health\`, during ${stall.name}`, health, "ms");
    yield under(LIMIT_MS, "The same for another run's live feed", feed, "ms");
  }
}
