// Node's own client, because a request through `fetch` cannot be kept from holding the process open.
import http from "node:http";
import https from "node:https";
import { text } from "node:stream/consumers";
import { countOf, fieldsOf, wordOf, type Fields } from "../common/fields";

export interface Destination {
  site: string;
  key: string;
}

export type Reply =
  | { kind: "held" }
  /** The site holds only `next` entries, which is fewer than it acknowledged. */
  | { kind: "gap"; next: number }
  /** Something in the batch is too large or malformed. */
  | { kind: "rejected"; cause: string }
  /** Sending again cannot help: the site refuses the key, or only this run, as it does one that was deleted. */
  | { kind: "refused"; what: "key" | "run"; cause: string }
  /** Something answered that is not Runglass: a wrong address, or a proxy while the site is away. */
  | { kind: "misdirected"; cause: string }
  | { kind: "unreachable"; cause: string };

const SILENCE_MS = 10_000;
// Time for the site to store a large batch, at 1 MB a second.
const SILENCE_MS_PER_BYTE = 0.001;

export function ingestUrl({ site }: Destination, path: string): string {
  return `${site}/api/ingest/runs/${path}`;
}

export function headersFor({ key }: Destination): Record<string, string> {
  return { authorization: `Bearer ${key}`, "content-type": "application/json" };
}

function answerIn(body: string): Fields {
  try {
    return fieldsOf(JSON.parse(body));
  } catch {
    return {};
  }
}

function replyOf(site: string, status: number, body: string): Reply {
  const answer = answerIn(body);
  const next = countOf(answer.next);
  if (status === 201 || (status === 200 && next !== undefined)) return { kind: "held" };
  if (status === 409 && next !== undefined) return { kind: "gap", next };

  const detail = wordOf(answer.detail);
  const cause = `${site} answered ${status}${detail === undefined ? "" : ` (${detail})`}.`;
  if (status === 401 || status === 403)
    return { kind: "refused", what: "key", cause: `${cause} Check the key in RUNGLASS_KEY.` };
  if (status === 413 || (status === 400 && detail !== undefined)) return { kind: "rejected", cause };
  if (status >= 500 || status === 408 || status === 429) return { kind: "unreachable", cause };
  const isOurs = detail !== undefined && answer.code !== undefined;
  if (status === 409 || status === 410 || (status >= 400 && isOurs)) return { kind: "refused", what: "run", cause };
  return { kind: "misdirected", cause: `${cause} That is not Runglass's reply: check the address in RUNGLASS_URL.` };
}

/** Never rejects. Follows no redirect, which would take the key elsewhere. */
export function post(destination: Destination, path: string, body: string): Promise<Reply> {
  const { site } = destination;
  return new Promise<Reply>((resolve, reject) => {
    const options = {
      method: "POST",
      headers: headersFor(destination),
      timeout: SILENCE_MS + body.length * SILENCE_MS_PER_BYTE,
    };
    const request = (site.startsWith("https:") ? https : http).request(ingestUrl(destination, path), options);
    request.on("socket", (socket) => socket.unref());
    request.on("timeout", () => request.destroy(new Error("no answer in time")));
    request.on("error", reject);
    request.on("response", (response) => {
      text(response).then((reply) => resolve(replyOf(site, response.statusCode ?? 0, reply)), reject);
    });
    request.end(body);
  }).catch((error: unknown): Reply => {
    const { code, message } = fieldsOf(error);
    const cause = `${site} cannot be reached (${wordOf(code) ?? wordOf(message)}). Check the address in RUNGLASS_URL, and that the site is up.`;
    return { kind: "unreachable", cause };
  });
}
