// The first look at every request, before any route: where it came from, and which site it was meant for.
import type { IncomingMessage, ServerResponse } from "node:http";
import ipaddr from "ipaddr.js";
import { Refusal } from "../errors/refusal";
import { settings } from "../site/settings";
import { clientAddressOf } from "./client-address";
import { problemResponse } from "./problem";

const CREDENTIAL_HEADERS = ["authorization", "x-api-key", "x-agent-id"];
// The Proviras SDK registers with its key in the body.
const CREDENTIAL_IN_ADDRESS = /^\/k\/|^\/api\/agent\/register$|[?&]share=/;

function isLoopback(host: string): boolean {
  const name = host.replace(/^\[|\]$/g, "");
  return /(^|\.)localhost$/.test(name) || (ipaddr.isValid(name) && ipaddr.process(name).range() === "loopback");
}

/**
 * Any web page can point a name of its own at 127.0.0.1, and then call a site there as its own origin. It cannot
 * choose the Host header, though.
 */
export function isForeignHost(header: string | null | undefined): boolean {
  const { host, url } = settings();
  if (!header || !isLoopback(host)) return false;
  const name = URL.parse(`http://${header}`)?.hostname;
  return name === undefined || !(isLoopback(name) || name === new URL(url).hostname);
}

export function foreignHost(): Refusal {
  return new Refusal(
    403,
    "unknown_host",
    "This site does not answer to that host name without a key or token. If the name is its own, set RUNGLASS_URL.",
  );
}

/** For whatever answers without checking a key or token, since the gate lets a made-up one pass. */
export function requireOwnHost(header: string | null): void {
  if (isForeignHost(header)) throw foreignHost();
}

function hasCredential({ headers, url = "" }: IncomingMessage): boolean {
  return CREDENTIAL_HEADERS.some((name) => headers[name]) || CREDENTIAL_IN_ADDRESS.test(url);
}

async function refuse(outgoing: ServerResponse): Promise<void> {
  const response = problemResponse(foreignHost());
  const body = await response.text();
  outgoing.writeHead(response.status, Object.fromEntries(response.headers)).end(body);
}

/** False if it has refused the request. Otherwise `X-Forwarded-For` now holds the client's address, and nothing else. */
export function admit(incoming: IncomingMessage, outgoing: ServerResponse): boolean {
  const { headers } = incoming;
  headers["x-forwarded-for"] = clientAddressOf(incoming);
  if (!isForeignHost(headers.host)) return true;
  delete headers.cookie;
  if (hasCredential(incoming)) return true;
  void refuse(outgoing);
  return false;
}
