import type { IngestKey } from "../../access/tokens";
import { Refusal } from "../../errors/refusal";
import { noteFirstRun } from "../../features/connect/first-run";
import { NO_PROJECT, noteRefusal } from "../../features/connect/refusals";
import type { Source } from "../../sources/source";
import type { Receipt } from "../../sources/batch";
import { blankOut } from "../../sources/credentials";
import { readBody, releaseBody } from "../body";
import { problemResponse, refusalOf } from "../problem";
import type { Format } from "../../sources/requests/formats";
import { ingest } from "../../store/ingest/ingest";

export type Params = Partial<Record<"key" | "id", string> & { path: string[] }>;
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
  /** Reads the body as that format, and stores what it can of it. */
  store(format: Format): Promise<Receipt>;
  /** Reads the body of a request that holds no steps. */
  text(): Promise<string>;
}

/** For a request of one step, whose rejection is then the request's. It has been recorded already. */
export function replyToOne({ rejections: [rejection] }: Receipt, success: object, status = 200): Response {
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
      const read = async (): Promise<Buffer> => {
        const body = await readBody(request);
        for (const secret of secrets) if (secret) blankOut(body, secret);
        return body;
      };
      return await handle({
        request,
        params,
        key,
        text: async () => (await read()).toString(),
        async store(format) {
          const receipt = await ingest(project, source, format, await read());
          for (const rejection of receipt.rejections) noteRefusal(project, source, rejection);
          await noteFirstRun(key, receipt.runId);
          return receipt;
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
