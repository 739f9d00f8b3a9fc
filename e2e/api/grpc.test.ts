import { promisify } from "node:util";
import * as grpc from "@grpc/grpc-js";
import { context, trace } from "@opentelemetry/api";
import { OTLPTraceExporter as GrpcExporter } from "@opentelemetry/exporter-trace-otlp-grpc";
import { OTLPTraceExporter as HttpExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer";
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import getPort from "get-port";
import { afterAll, beforeAll, expect, test } from "vitest";
import { runPath } from "../support/client";
import { Site } from "../support/site";
import { chat } from "../support/spans";

const MIB = 1024 * 1024;
const SERVICES = "/opentelemetry.proto.collector";
const TRACES = `${SERVICES}.trace.v1.TraceService/Export`;

let site: Site, address: string, key, reader, client: grpc.Client;
beforeAll(async () => {
  const port = await getPort({ host: "127.0.0.1" });
  address = `127.0.0.1:${port}`;
  site = await Site.start({ RUNGLASS_GRPC_PORT: String(port) });
  [key, reader] = await Promise.all([site.ingest(), site.member("bodies", { admin: true })]);
  client = new grpc.Client(address, grpc.credentials.createInsecure(), { "grpc.enable_http_proxy": 0 });
});
afterAll(() => (client.close(), site.close()));

function metadataWith(token) {
  const metadata = new grpc.Metadata();
  metadata.set("authorization", `Bearer ${token}`);
  return metadata;
}

function call(method, message, token = key.token) {
  return promisify(client.makeUnaryRequest.bind(client))(
    method,
    Buffer.from,
    (bytes) => bytes,
    message,
    metadataWith(token),
  );
}

function recordSpans(result = "Sunny in 東京") {
  const recorded = new InMemorySpanExporter();
  const tracer = new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(recorded)] }).getTracer("test");
  const root = tracer.startSpan("invoke_agent Trip Planner", {
    attributes: { "gen_ai.operation.name": "invoke_agent" },
  });
  const inside = trace.setSpan(context.active(), root);
  tracer.startSpan("chat", { attributes: chat("gpt-4o", 120, 30) }, inside).end();
  const tool = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.call.result": result };
  tracer.startSpan("execute_tool weather", { attributes: tool }, inside).end();
  root.end();
  return { id: root.spanContext().traceId, spans: recorded.getFinishedSpans() };
}

test.each(["none", "gzip"])(
  "the gRPC exporter's run equals the one sent over HTTP, with compression %s",
  async (compression) => {
    const other = `http-${compression}`;
    await site.sql(`INSERT INTO "Project" ("name") VALUES ($1)`, other);
    const { id, spans } = recordSpans("Sunny in 東京. ".repeat(200_000));
    const headers = { authorization: `Bearer ${(await site.ingest(other)).token}` };
    for (const exporter of [
      new GrpcExporter({ url: `http://${address}`, metadata: metadataWith(key.token), compression }),
      new HttpExporter({ url: `${site.url}/v1/traces`, headers }),
    ]) {
      expect(await new Promise((resolve) => exporter.export(spans, resolve))).toEqual({ code: 0 });
      await exporter.shutdown();
    }

    const read = async (member, project) => {
      const { steps, input_tokens, cost_usd } = await member.run(id, project);
      const { steps: outline } = await member.json(`${runPath(id, project)}/outline`);
      return { steps, input_tokens, cost_usd, outline };
    };
    const overGrpc = await read(reader, "default");
    expect(overGrpc).toMatchObject({ steps: 3, input_tokens: 120, outline: { length: 3 } });
    expect(overGrpc).toEqual(await read(await site.member("bodies", { project: other }), other));
  },
);

test("a span that is refused is a partial success, and the others are stored", async () => {
  const { id, spans } = recordSpans("x".repeat(33 * MIB));
  const reply = await call(TRACES, ProtobufTraceSerializer.serializeRequest(spans));
  expect(ProtobufTraceSerializer.deserializeResponse(reply).partialSuccess).toMatchObject({ rejectedSpans: 1 });
  expect(await reader.run(id)).toMatchObject({ steps: 2 });
});

test("each refusal has its status and its cause, and the connection goes on working", async () => {
  const { id, spans } = recordSpans();
  const message = ProtobufTraceSerializer.serializeRequest(spans);
  for (const [sent, code, cause] of [
    [[TRACES, message, "rgi_wrong"], grpc.status.UNAUTHENTICATED, "key"],
    [[TRACES, message, reader.token], grpc.status.UNAUTHENTICATED, "key"],
    [[TRACES, Buffer.alloc(65 * MIB)], grpc.status.INVALID_ARGUMENT, "at most 64 MiB"],
    [[TRACES, Buffer.from("not protobuf")], grpc.status.INVALID_ARGUMENT, "protobuf"],
    [[`${SERVICES}.metrics.v1.MetricsService/Export`, message], grpc.status.UNIMPLEMENTED, "no metrics"],
  ])
    await expect(call(...sent)).rejects.toMatchObject({ code, details: expect.stringContaining(cause) });
  expect((await reader.fetch(runPath(id))).status).toBe(404);

  expect(await call(`${SERVICES}.logs.v1.LogsService/Export`, Buffer.alloc(0))).toHaveLength(0);
  await call(TRACES, message);
  expect(await reader.run(id)).toMatchObject({ steps: 3 });
});
