// Next's routing costs several times what storing a step does. The few routes that an agent calls at every step are
// therefore handed straight to their route files. Any other spelling goes to Next.
import { subscribe } from "node:diagnostics_channel";
import type { IncomingMessage, RequestListener, Server, ServerResponse } from "node:http";
import { logError } from "../site/log";
import { settings } from "../site/settings";
import { admit } from "../http/gate";
import type { Params } from "../http/sources/source-route";

type RouteFile = () => Promise<{ POST(request: Request, context: { params: Promise<Params> }): Promise<Response> }>;

const ROUTE_FILES: Record<string, RouteFile> = {
  "/api/ingest/runs/[id]": () => import("../../app/api/ingest/runs/[id]/route"),
  "/v1/traces": () => import("../../app/v1/traces/route"),
  "/api/public/otel/v1/traces": () => import("../../app/api/public/otel/v1/traces/route"),
  "/langsmith/otel/v1/traces": () => import("../../app/langsmith/otel/v1/traces/route"),
  "/langsmith/runs/multipart": () => import("../../app/langsmith/runs/multipart/route"),
  "/api/agent/session/[id]/trace": () => import("../../app/api/agent/session/[id]/trace/route"),
  "/k/[key]/api/agent/session/[id]/trace": () => import("../../app/k/[key]/api/agent/session/[id]/trace/route"),
};

const POSTS = Object.entries(ROUTE_FILES).map(
  ([address, load]) => [new RegExp(`^${address.replace(/\[(\w+)\]/g, "(?<$1>\\w[\\w.-]*)")}$`), load] as const,
);

// As next.config.js sets them for the API.
const DATA_HEADERS = {
  "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
  "X-Content-Type-Options": "nosniff",
};

async function answer(
  load: RouteFile,
  params: Params,
  incoming: IncomingMessage,
  outgoing: ServerResponse,
): Promise<void> {
  const init = { method: "POST", headers: incoming.headers, body: incoming, duplex: "half" };
  const request = new Request(settings().url + incoming.url, init as unknown as RequestInit);
  const response = await (await load()).POST(request, { params: Promise.resolve(params) });
  const body = Buffer.from(await response.arrayBuffer());
  const headers = { ...DATA_HEADERS, ...Object.fromEntries(response.headers), "Content-Length": body.length };
  outgoing.writeHead(response.status, headers).end(body);
}

function before(next: RequestListener): RequestListener {
  return (incoming, outgoing) => {
    if (!admit(incoming, outgoing)) return;
    for (const [path, load] of incoming.method === "POST" ? POSTS : []) {
      const match = path.exec(incoming.url ?? "");
      if (match === null) continue;
      return void answer(load, { ...match.groups }, incoming, outgoing).catch((error: unknown) => {
        logError("A request failed", error);
        outgoing.destroy();
      });
    }
    next(incoming, outgoing);
  };
}

/** Call it before the server listens. Next keeps its server to itself, until the first request reveals it. */
export function takeShortcuts(): void {
  let isTaken = false;
  subscribe("http.server.request.start", (message) => {
    if (isTaken) return;
    isTaken = true;
    const { server } = message as { server: Server };
    const [next] = server.listeners("request") as [RequestListener];
    server.off("request", next).on("request", before(next));
  });
}
