import { requireIngestKey } from "../../access/tokens";
import { Refusal } from "../../errors/refusal";
import { failureBody, MEDIA_TYPES, successBody, type Encoding } from "../../sources/otlp/reply";
import { bearerOf } from "../bearer";
import { refusalHeaders } from "../problem";
import { sourceRoute, type Protocol, type SourceHandler } from "./source-route";

function encodingOf(request: Request): Encoding | undefined {
  const type = request.headers.get("content-type")?.split(";")[0]?.trim().toLowerCase();
  if (type === MEDIA_TYPES.json) return "json";
  return type === MEDIA_TYPES.protobuf || type === "application/protobuf" ? "protobuf" : undefined;
}

function reply(encoding: Encoding, body: Uint8Array, status = 200, headers: Record<string, string> = {}): Response {
  return new Response(body as BodyInit, { status, headers: { ...headers, "Content-Type": MEDIA_TYPES[encoding] } });
}

export function refuseOtlp(refusal: Refusal, request: Request): Response {
  const encoding = encodingOf(request) ?? "json";
  const { status, message } = refusal;
  return reply(encoding, failureBody(encoding, status, message), status, refusalHeaders(refusal));
}

/** Langfuse's clients send the key as the password of Basic credentials, and LangSmith's in a header of their own. */
function secretsOf(request: Request): [key: string | null, encoded?: string] {
  const encoded = /^Basic\s+(\S+)\s*$/i.exec(request.headers.get("authorization") ?? "")?.[1];
  if (encoded === undefined) return [bearerOf(request) ?? request.headers.get("x-api-key")];
  const credentials = Buffer.from(encoded, "base64").toString();
  return [credentials.slice(credentials.indexOf(":") + 1), encoded];
}

export const OTLP: Protocol = {
  source: "otlp",
  async identify(request) {
    const secrets = secretsOf(request);
    return { key: await requireIngestKey(secrets[0]), secrets };
  },
  refuse: refuseOtlp,
};

export function exportRoute(
  protocol: Protocol,
  items: "Spans" | "LogRecords",
  name: "otlp_spans" | "otlp_logs",
): SourceHandler {
  return sourceRoute(protocol, async ({ request, store }) => {
    const encoding = encodingOf(request);
    if (encoding === undefined) {
      const message = `Send OTLP over HTTP as ${MEDIA_TYPES.protobuf} or ${MEDIA_TYPES.json}. gRPC has a port of its own, if RUNGLASS_GRPC_PORT is set.`;
      throw new Refusal(415, "unsupported_media_type", message);
    }
    const { rejections } = await store({ name, encoding });
    return reply(encoding, successBody(encoding, items, rejections.length, rejections[0]?.message ?? ""));
  });
}

export const exportTraces = exportRoute(OTLP, "Spans", "otlp_spans");
export const exportLogs = exportRoute(OTLP, "LogRecords", "otlp_logs");
