// One attempt at one message, signed as https://www.standardwebhooks.com has it.
import { createHmac, randomBytes } from "node:crypto";
import { once } from "node:events";
import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import type { LookupFunction } from "node:net";
import { codeOf, isRefusal } from "../../errors/refusal";
import { settings } from "../../site/settings";
import { addressesOf, systemResolver, type Resolver } from "./address";

export const TIMEOUT_MS = 10_000;

const SECRET_PREFIX = "whsec_";

const CAUSES: Record<string, string> = {
  ABORT_ERR: `There was no answer within ${TIMEOUT_MS / 1000} seconds.`,
  ENOTFOUND: "The host's name is not known.",
  EAI_AGAIN: "The host's name could not be looked up.",
  ECONNREFUSED: "The connection was refused.",
  ECONNRESET: "The connection was cut.",
};

export interface PostResult {
  status: number | null;
  /** Null for a success. It never quotes the reply, which is another service's. */
  error: string | null;
  /** The pause that the receiver asks for. */
  retryAfterSeconds?: number;
}

export function newSigningSecret(): string {
  return SECRET_PREFIX + randomBytes(32).toString("base64");
}

function headersOf(secret: string, id: string, body: string): Record<string, string> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const key = Buffer.from(secret.slice(SECRET_PREFIX.length), "base64");
  const signature = createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64");
  return {
    "content-type": "application/json",
    "user-agent": "Runglass",
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    "webhook-signature": `v1,${signature}`,
  };
}

/** The header holds a number of seconds, or a date. */
function secondsIn(retryAfter = ""): number {
  return (/^\d+$/.test(retryAfter) ? Number(retryAfter) : (Date.parse(retryAfter) - Date.now()) / 1000) || 0;
}

function outcomeOf({ statusCode: status = 0, headers }: IncomingMessage): PostResult {
  if (status >= 200 && status < 300) return { status, error: null };
  const isRedirect = status >= 300 && status < 400;
  const error = `The receiver answered ${status}.${isRedirect ? " Redirects are not followed." : ""}`;
  return { status, error, retryAfterSeconds: secondsIn(headers["retry-after"]) };
}

export async function postMessage(
  to: { url: string; secret: string },
  id: string,
  body: string,
  resolve: Resolver = systemResolver,
): Promise<PostResult> {
  const [url, signal] = [new URL(to.url), AbortSignal.timeout(TIMEOUT_MS)];
  try {
    const addresses = await addressesOf(url, settings().alertHosts, resolve);
    const lookup: LookupFunction = (_hostname, { all }, done) =>
      all ? done(null, addresses) : done(null, addresses[0]?.address ?? "", addresses[0]?.family);
    const options = { method: "POST", headers: headersOf(to.secret, id, body), agent: false, lookup, signal };
    const request = (url.protocol === "https:" ? httpsRequest : httpRequest)(url, options).end(body);
    const [response] = (await once(request, "response")) as [IncomingMessage];
    request.on("error", () => {}).destroy();
    return outcomeOf(response);
  } catch (error) {
    if (isRefusal(error)) return { status: null, error: error.message };
    const code = codeOf(error) ?? "an unknown error";
    return { status: null, error: CAUSES[code] ?? `The request failed with ${code}.` };
  }
}
