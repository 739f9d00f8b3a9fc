// Next hands a route only a `Request`. Its web streams cost several times what a write to the socket does, which a
// crowd of viewers multiplies, so streams find the response under their request and write to that.
import { subscribe } from "node:diagnostics_channel";
import type { IncomingMessage, ServerResponse } from "node:http";
import { singleton } from "../site/singleton";

const TICKET = "x-runglass-response";

const open = singleton("node-responses", () => ({ issued: 0, byTicket: new Map<string | null, ServerResponse>() }));

/** Call it before the server listens. */
export function trackNodeResponses(): void {
  subscribe("http.server.request.start", (message) => {
    const { request, response } = message as { request: IncomingMessage; response: ServerResponse };
    const ticket = String(++open().issued);
    // Always overwritten, so that no caller can name another's response.
    request.headers[TICKET] = ticket;
    open().byTicket.set(ticket, response);
    response.once("close", () => open().byTicket.delete(ticket));
  });
}

/** Undefined once the caller has left. */
export function nodeResponseOf(request: Request): ServerResponse | undefined {
  return open().byTicket.get(request.headers.get(TICKET));
}
