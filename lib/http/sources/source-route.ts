import type { IngestKey } from "../../access/tokens";
import { Refusal } from "../../errors/refusal";
import { NO_PROJECT, noteRefusal } from "../../features/connect/refusals";
import { appendFacts } from "../../store/ingest/append";
import type { Source } from "../../sources/source";
import type { Batch, Rejection } from "../../sources/batch";
import { blankOut } from "../../sources/credentials";
import { readBody, releaseBody } from "../body";
import { problemResponse, refusalOf } from "../problem";

export type Params = Partial<Record<"key" | "id", string>>;
export type SourceHandler = (request: Request, context: { params: Promise<Params> }) => Promise<Response>;

export interface Protocol {
  source: Source;
  /** Gives the key, and the secrets that the request came with. */
  identify(request: Request, params: Params): Promise<{ key: IngestKey; secrets: (string | null | undefined)[] }>;
  refuse?(refusal: Refusal, request: Request): Response;
}

export interface Delivery {
  request: Request;
  params: Params;
  key: IngestKey;
  /** Inflated, and with the request's own secrets blanked out wherever it repeats them. */
  body(): Promise<Buffer>;
  /** Stores what it can, and gives the rest. */
  append(batch: Batch): Promise<Rejection[]>;
}

// A shorter secret is no secret, and blanking it would damage innocent text.
const MIN_SECRET_LENGTH = 24;

/** For a request of one step, whose rejection is then the request's. It has been recorded already. */
export function replyToOne([rejection]: Rejection[], success: object, status = 200): Response {
  if (rejection === undefined) return Response.json(success, { status });
  const { code, message } = rejection;
  return problemResponse(new Refusal(code === "run_conflict" ? 409 : code === "malformed" ? 400 : 413, code, message));
}

/** A route of an outside protocol. It answers in that protocol's way, and keeps each refusal for the Connect page. */
export function sourceRoute(protocol: Protocol, handle: (delivery: Delivery) => Promise<Response>): SourceHandler {
  const { source } = protocol;
  return async (request, context) => {
    let project = NO_PROJECT;
    try {
      const params = (await context.params) ?? {};
      const { key, secrets } = await protocol.identify(request, params);
      project = key.project;
      return await handle({
        request,
        params,
        key,
        async body() {
          const body = await readBody(request);
          for (const secret of secrets) if (secret && secret.length >= MIN_SECRET_LENGTH) blankOut(body, secret);
          return body;
        },
        async append(batch) {
          const rejections = await appendFacts(project, source, batch);
          for (const rejection of rejections) noteRefusal(project, source, rejection);
          return rejections;
        },
      });
    } catch (error) {
      const refusal = refusalOf(error);
      noteRefusal(project, source, refusal);
      return protocol.refuse?.(refusal, request) ?? problemResponse(refusal);
    } finally {
      releaseBody(request);
    }
  };
}
