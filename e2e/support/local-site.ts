import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { vi } from "vitest";
import { siteSecrets } from "@/lib/db/site-secrets";
import { trackNodeResponses } from "@/lib/http/node-response";
import { shutdown } from "@/lib/site/shutdown";
import { sweepRuns } from "@/lib/store/ingest/sweep";
import { forgetSite } from "./forget-site";
import { Site } from "./site";

type Handler = (request: Request, context: { params: Promise<object> }) => Promise<Response>;

const ROUTES = Object.entries(import.meta.glob<Record<string, Handler>>("../../app/**/route.ts"))
  .map(([file, load]) => {
    const address = file.slice("../../app".length, -"/route.ts".length);
    const pattern = address.replace(/\[\.\.\.(\w+)\]/, "(?<$1_>.+)").replace(/\[(\w+)\]/g, "(?<$1>[^/]+)");
    const precedence = address.replace(/\[\.\.\..*/, "~~").replace(/\[.*?\]/g, "~");
    return { path: new RegExp(`^${pattern}$`), precedence, load };
  })
  .sort((left, right) => (left.precedence < right.precedence ? -1 : 1));

trackNodeResponses();

function paramsOf(groups: Record<string, string> = {}) {
  return Object.fromEntries(
    Object.entries(groups).map(([name, value]) =>
      name.endsWith("_")
        ? [name.slice(0, -1), value.split("/").map(decodeURIComponent)]
        : [name, decodeURIComponent(value)],
    ),
  );
}

async function answer(request: Request) {
  const { pathname } = new URL(request.url);
  const route = ROUTES.find(({ path }) => path.test(pathname));
  if (route === undefined) return new Response(null, { status: 404 });
  const handler = (await route.load())[request.method];
  const params = Promise.resolve(paramsOf(route.path.exec(pathname)?.groups));
  return handler === undefined ? new Response(null, { status: 405 }) : handler(request, { params });
}

async function serveRoute(incoming: IncomingMessage, outgoing: ServerResponse) {
  const { method, headers, url } = incoming;
  const body = method === "GET" || method === "HEAD" ? undefined : incoming;
  const init = { method, headers, body, duplex: "half" } as unknown as RequestInit;
  const response = await answer(new Request(`http://${headers.host}${url}`, init));
  outgoing.statusCode = response.status;
  outgoing.setHeaders(response.headers);
  // A stream writes straight to the socket, once the headers have left.
  outgoing.flushHeaders();
  await pipeline(response.body === null ? [] : Readable.fromWeb(response.body as never), outgoing).catch(() => {});
}

/**
 * The API's route files and the store, in the test's own process: no build, no pages and no background work. Time
 * passes when the test says so. A test file can have one.
 */
export class LocalSite extends Site {
  private listener: Server | undefined;

  override async serve() {
    await forgetSite(this.env);
    await siteSecrets();
    this.migrated = this.sql(`INSERT INTO "Project" ("name") VALUES ('default') ON CONFLICT DO NOTHING`);
    this.listener = createServer(serveRoute).listen(Number(this.env.PORT), "127.0.0.1");
    // A test can block this thread for seconds, and the idle timer would then close a socket that it has just reused.
    this.listener.keepAliveTimeout = 0;
    await once(this.listener, "listening");
  }

  /** Moves the clock on, and does what falls due: settling, stalling and giving up. */
  override async pass(seconds: number) {
    const now = Date.now() + seconds * 1000;
    vi.useFakeTimers({ toFake: ["Date"], now, shouldAdvanceTime: true });
    await sweepRuns();
  }

  override async stop() {
    shutdown().abort();
    this.listener?.close().closeAllConnections();
    return 0;
  }
}
