import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type * as z from "zod";
import { messageOf, Refusal } from "../../../errors/refusal";
import { tryParseJson } from "../../../json/parse";
import { asObject, asString } from "../../../json/value";
import { importReply } from "../../../sources/files/request";
import type { FileDestination } from "../files/outbox";
import { CALLS, closedCall, type FolderDestination } from "../protocol/calls";

const REQUEST_TIMEOUT_MS = 240_000;
const RETRY_PAUSES_MS = [250, 500, 1000, 2000, 4000];

interface Call<Request, Reply> {
  request: z.ZodType<Request>;
  reply: z.ZodType<Reply>;
}

export interface Site {
  url: string;
  key: string;
}

async function refusalIn(response: Response, { url }: Site): Promise<Refusal> {
  const { status } = response;
  const { code, detail } = asObject(tryParseJson(await response.text()));
  if (typeof code === "string") return new Refusal(status, code, asString(detail) ?? code);
  if (status === 413) {
    return new Refusal(
      413,
      "request_too_large",
      `A proxy in front of ${url} refused a request as too large. Let it take 64 MiB.`,
    );
  }
  const moved = response.headers.get("location");
  const message = `${url} answered ${status}${moved ? `, pointing to ${moved}` : ""}. Check that RUNGLASS_URL is the site's own address.`;
  return new Refusal(status >= 500 || status === 429 || status === 408 ? 503 : 404, "bad_reply", message);
}

async function postOnce(site: Site, path: string, body: Uint8Array<ArrayBuffer>): Promise<unknown> {
  try {
    const response = await fetch(`${site.url}/api/ingest${path}`, {
      method: "POST",
      headers: { authorization: `Bearer ${site.key}`, "content-type": "application/json", "content-encoding": "gzip" },
      body,
      redirect: "manual",
      signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    });
    const isJson = response.headers.get("content-type")?.startsWith("application/json");
    return response.ok && isJson ? await response.json() : await refusalIn(response, site);
  } catch (error) {
    const reason = messageOf((error as Error).cause ?? error) || "no connection";
    return new Refusal(
      503,
      "unreachable",
      `Cannot reach ${site.url} (${reason}). Check RUNGLASS_URL, and that the site is running.`,
    );
  }
}

/** Every call is safe to repeat, so a passing failure is tried again. */
async function postJson(
  site: Site,
  path: string,
  json: string | Buffer,
  pausesMs: readonly number[],
): Promise<unknown> {
  const body = await promisify(gzip)(json, { level: 1 });
  for (let attempt = 0; ; attempt++) {
    const reply = await postOnce(site, path, body);
    if (!(reply instanceof Refusal)) return reply;
    if (reply.status < 500 || attempt >= pausesMs.length) throw reply;
    await sleep(pausesMs[attempt]);
  }
}

export function remoteFileDestination(site: Site, retryPausesMs: readonly number[] = RETRY_PAUSES_MS): FileDestination {
  return {
    isRemote: true,
    send: async (body) => importReply.parse(await postJson(site, "/files", body, retryPausesMs)),
  };
}

/** The sender's end of the folder protocol. */
export function remoteDestination(site: Site, retryPausesMs: readonly number[] = RETRY_PAUSES_MS): FolderDestination {
  async function post<Request, Reply>(path: string, call: Call<Request, Reply>, request: Request): Promise<Reply> {
    const json = JSON.stringify(call.request.encode(request));
    return call.reply.parse(await postJson(site, `/evidence${path}`, json, retryPausesMs));
  }
  const about = (folder: string, call: string): string => `/${encodeURIComponent(folder)}/${call}`;

  return {
    closed: async (folders) => (await post("", closedCall, { folders })).closed,
    status: (folder, request) => post(about(folder, "status"), CALLS.status, request),
    resume: (folder, request) => post(about(folder, "resume"), CALLS.resume, request),
    append: (folder, request) => post(about(folder, "append"), CALLS.append, request),
    seal: (folder, request) => post(about(folder, "seal"), CALLS.seal, request),
    abandon: (folder, request) => post(about(folder, "abandon"), CALLS.abandon, request),
    compare: (folder, request) => post(about(folder, "compare"), CALLS.compare, request),
    mend: (folder, request) => post(about(folder, "mend"), CALLS.mend, request),
  };
}
