// Requests are measured from Node's own diagnostics channel, so no route has to remember to. An address can hold a
// share token or an ingest key, so metrics and logs get only the kind of request that it is.
import { subscribe } from "node:diagnostics_channel";
import type { IncomingMessage, ServerResponse } from "node:http";
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from "prom-client";
import { database } from "../db/client";
import { databaseBytes } from "../db/size";
import { log } from "../site/log";
import { singleton } from "../site/singleton";

const KINDS = Object.entries({
  otlp: /^(\/api\/public\/otel|\/langsmith\/otel)?\/v1\//,
  langsmith: /^\/langsmith\//,
  proviras: /^\/(k|api\/agent)\//,
  ingest: /^\/api\/ingest\//,
  stream: /^\/api\/.*\/(feed|replay|changes)(\?|$)/,
  probe: /^\/api\/(health|metrics)(\?|$)/,
  api: /^\/api\//,
  asset: /^\/_next\//,
});

const registry = singleton("metrics", () => new Registry());

/** Starts counting. Call it once, before the server listens. */
export function measureRequests(): void {
  const registers = [registry()];
  collectDefaultMetrics({ register: registry(), eventLoopMonitoringPrecision: 50 });
  const answered = new Counter({
    name: "runglass_requests_total",
    help: "Requests answered.",
    labelNames: ["kind", "status"],
    registers,
  });
  const open = new Gauge({
    name: "runglass_open_requests",
    help: "Requests in progress, streams included.",
    labelNames: ["kind"],
    registers,
  });
  const durations = new Histogram({
    name: "runglass_request_seconds",
    help: "From a request's headers to the end of its reply, streams apart. For ingest that includes the commit.",
    labelNames: ["kind"],
    registers,
  });

  subscribe("http.server.request.start", (message) => {
    const { request, response } = message as { request: IncomingMessage; response: ServerResponse };
    const kind = KINDS.find(([, pattern]) => pattern.test(request.url ?? ""))?.[0] ?? "page";
    const startedAt = performance.now();
    open.inc({ kind });
    response.once("close", () => {
      const ms = performance.now() - startedAt;
      const status = response.headersSent ? response.statusCode : "aborted";
      open.dec({ kind });
      answered.inc({ kind, status });
      if (kind !== "stream") durations.observe({ kind }, ms / 1000);
      log("debug", "Answered a request", { method: request.method, kind, status, ms: Math.round(ms) });
    });
  });
}

type Figure = [name: string, help: string, value: number];

async function databaseFigures(): Promise<Figure[]> {
  const db = await database();
  const { _min } = await db.run.aggregate({ where: { dueAt: { not: null } }, _min: { dueAt: true } });
  const lateMs = Math.max(0, Date.now() - (_min.dueAt ?? Infinity));
  return [
    ["database_bytes", "The size of the database.", await databaseBytes()],
    ["sweep_lag_seconds", "How long a run has been waiting to be sealed or marked as stalled.", lateMs / 1000],
    ["pending_purges", "Deleted runs whose rows are not yet gone.", await db.purge.count()],
  ];
}

/** This instance's figures, and the database's if it answers. */
export async function metricsResponse(): Promise<Response> {
  const scrape = new Registry();
  const figures = await databaseFigures().catch((): Figure[] => []);
  figures.push(["database_up", "1 if the database answers.", Number(figures.length > 0)]);
  for (const [name, help, value] of figures)
    new Gauge({ name: `runglass_${name}`, help, registers: [scrape] }).set(value);
  const text = (await registry().metrics()) + (await scrape.metrics());
  return new Response(text, { headers: { "Content-Type": scrape.contentType, "Cache-Control": "no-store" } });
}
