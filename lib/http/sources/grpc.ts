// OTLP over gRPC. A call becomes a request to the route that serves HTTP, and so has its keys and limits. A gRPC library
// would take in and inflate a whole message before the key could be checked.
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerHttp2Stream } from "node:http2";
import { MIB } from "../../errors/limits";
import { Refusal } from "../../errors/refusal";
import { failureTrailers, framed, openMessage, UNIMPLEMENTED } from "../../sources/otlp/grpc";
import { MEDIA_TYPES } from "../../sources/otlp/reply";
import { settings } from "../../site/settings";
import { shutdown } from "../../site/shutdown";
import { refusalOf } from "../problem";
import { exportRoute, OTLP } from "./otlp";
import { sourceRoute, type Protocol, type SourceHandler } from "./source-route";

const WINDOW_BYTES = MIB;
const IDLE_MS = 300_000;
const REPLY_HEADERS = { "content-type": "application/grpc", "grpc-accept-encoding": "gzip,zstd" };
const NOT_SERVED = "grpc_not_served";

const GRPC: Protocol = {
  ...OTLP,
  refuse: (refusal) =>
    new Response(null, { headers: failureTrailers(refusal, refusal.code === NOT_SERVED ? UNIMPLEMENTED : undefined) }),
};

const METHODS = new Map<string | undefined, SourceHandler>([
  ["/opentelemetry.proto.collector.trace.v1.TraceService/Export", exportRoute(GRPC, "Spans", "otlp_spans")],
  ["/opentelemetry.proto.collector.logs.v1.LogsService/Export", exportRoute(GRPC, "LogRecords", "otlp_logs")],
]);

const refuseUnserved = sourceRoute(GRPC, () => {
  throw new Refusal(400, NOT_SERVED, "Over gRPC, Runglass takes OTLP's traces and logs, and no metrics or profiles.");
});

async function requestOf(stream: ServerHttp2Stream, sent: IncomingHttpHeaders): Promise<Request> {
  const { isCompressed, size, bytes } = await openMessage(stream.iterator({ destroyOnReturn: false }));
  const headers = {
    authorization: sent.authorization ?? "",
    "x-api-key": sent["x-api-key"] ?? "",
    "content-type": MEDIA_TYPES.protobuf,
    "content-length": String(size),
    "content-encoding": (isCompressed && sent["grpc-encoding"]) || "identity",
  };
  return new Request(settings().url, {
    method: "POST",
    headers,
    body: bytes,
    duplex: "half",
  } as unknown as RequestInit);
}

function fail(stream: ServerHttp2Stream, trailers: Record<string, string>): void {
  if (stream.destroyed) return;
  stream.respond({ ...REPLY_HEADERS, ...trailers }, { endStream: true });
  // The caller may still be sending.
  stream.close();
}

async function answer(stream: ServerHttp2Stream, sent: IncomingHttpHeaders): Promise<void> {
  const handle = METHODS.get(sent[":path"]) ?? refuseUnserved;
  const response = await handle(await requestOf(stream, sent), { params: Promise.resolve({}) });
  if (response.headers.has("grpc-status")) return fail(stream, Object.fromEntries(response.headers));
  const message = framed(new Uint8Array(await response.arrayBuffer()));
  if (stream.destroyed) return;
  stream.respond(REPLY_HEADERS, { waitForTrailers: true });
  stream.once("wantTrailers", () => stream.sendTrailers({ "grpc-status": "0" })).end(message);
}

export async function serveGrpc(host: string, port: number): Promise<void> {
  const server = createServer({ settings: { maxConcurrentStreams: 100, initialWindowSize: WINDOW_BYTES } });
  server.on("session", (session) => {
    session.once("connect", () => session.setLocalWindowSize(4 * WINDOW_BYTES));
    session.setTimeout(IDLE_MS, () => session.destroy());
  });
  server.on("stream", (stream, sent) => {
    // A caller who leaves is no fault of the server's.
    stream.on("error", () => {});
    answer(stream, sent).catch((error: unknown) => stream.destroyed || fail(stream, failureTrailers(refusalOf(error))));
  });
  await once(server.listen(port, host), "listening");
  shutdown().signal.addEventListener("abort", () => server.close());
}
