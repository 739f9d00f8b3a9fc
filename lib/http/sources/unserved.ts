// What a protocol has and Runglass does not serve. Next's own 404 would harm clients: LangSmith's retries one for nine
// minutes, and Proviras's forgets its agent id. No client retries a 400.
import { requireIngestKey } from "../../access/tokens";
import { Refusal } from "../../errors/refusal";
import { keyOfAgent } from "../../features/connect/agents";
import { NO_PROJECT, noteRefusal } from "../../features/connect/refusals";
import { LANGFUSE_SERVED } from "../../sources/langfuse/scores";
import type { Source } from "../../sources/source";
import { bearerOf } from "../bearer";
import { problemResponse } from "../problem";
import { refuseLangfuse } from "./langfuse";
import { refuseOtlp } from "./otlp";
import type { Params, SourceHandler } from "./source-route";

interface Api {
  prefix: RegExp;
  name: string;
  source: Source;
  /** The words of a path that a refusal may repeat. Any other could be content, which not every reader may see. */
  resources: readonly string[];
  served: string;
  refuse(refusal: Refusal, request: Request): Response;
}

const OWN: Api = {
  prefix: /^/,
  name: "ingest",
  source: "runglass",
  resources: [],
  served: "Runs go to POST /api/ingest/runs/{id}.",
  refuse: problemResponse,
};

const APIS: readonly Api[] = [
  {
    prefix: /^(\/v1|\/langsmith\/otel|\/api\/public\/otel)\//,
    name: "OTLP",
    source: "otlp",
    resources: ["metrics", "profiles"],
    served: "It takes POST /v1/traces and /v1/logs.",
    refuse: refuseOtlp,
  },
  {
    prefix: /^\/langsmith\//,
    name: "LangSmith",
    source: "langsmith",
    resources: ["feedback", "datasets", "examples", "sessions", "commits", "repos", "annotation-queues"],
    served: "It takes runs and feedback, and has none of LangSmith's routes for reading.",
    refuse: problemResponse,
  },
  {
    prefix: /^\/api\/public\//,
    name: "Langfuse",
    source: "otlp",
    resources: ["ingestion", "scores", "prompts", "media", "datasets", "projects"],
    served: LANGFUSE_SERVED,
    refuse: refuseLangfuse,
  },
  {
    prefix: /^(\/k|\/api\/agent)\//,
    name: "Proviras",
    source: "proviras",
    resources: [],
    served: "It takes registrations, sessions and their steps. The SDK's base URL must end in /api.",
    refuse: problemResponse,
  },
];

function basicPasswordOf(request: Request): string | undefined {
  const encoded = /^Basic +(\S+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
  return encoded && Buffer.from(encoded, "base64").toString().split(":").at(-1);
}

/** Only for showing the refusal on the right Connect page. The reply is the same for every caller. */
function projectOf(request: Request, params: Params): Promise<string> {
  const { headers } = request;
  const secret = params.key ?? headers.get("x-api-key") ?? bearerOf(request) ?? basicPasswordOf(request);
  return (secret ? requireIngestKey(secret) : keyOfAgent(headers.get("x-agent-id"))).then(
    ({ project }) => project,
    () => NO_PROJECT,
  );
}

const refuseUnserved: SourceHandler = async (request, context) => {
  const { pathname } = new URL(request.url);
  const api = APIS.find(({ prefix }) => prefix.test(pathname)) ?? OWN;
  const resource = api.resources.find((word) => pathname.split("/").includes(word));
  const what = resource ? `${api.name}'s ${resource}` : `this ${request.method} of the ${api.name} API`;
  const refusal = new Refusal(400, "not_served", `Runglass does not serve ${what}. ${api.served}`);

  const project = await projectOf(request, (await context.params) ?? {});
  const code = `${resource ?? api.name.toLowerCase()}_not_served`;
  noteRefusal(project, api.source, { code, message: refusal.message });
  return api.refuse(refusal, request);
};

/** A route file takes from this the methods that it does not serve. */
export const unserved = {
  GET: refuseUnserved,
  POST: refuseUnserved,
  PUT: refuseUnserved,
  PATCH: refuseUnserved,
  DELETE: refuseUnserved,
};
