import { STATUS_CODES } from "node:http";
import { isDatabaseAway, isDatabaseUnavailable } from "../db/unavailable";
import { isDiskFull } from "../errors/disk-full";
import { isRefusal, Refusal, retrySecondsOf } from "../errors/refusal";
import { logError } from "../site/log";

export const NO_STORE = { "Cache-Control": "no-store" };

/** Next compresses all that does not say otherwise. */
export const UNCOMPRESSED = { "Cache-Control": "no-store, no-transform" };

// Clients take this pause in place of their own. LangSmith's for Python tries three more times and OpenTelemetry's
// exporters for ten seconds, so a shorter one would use up their tries before a restart is over.
const AWAY_RETRY_SECONDS = 3;

/** What to tell a caller. A fault's own message can quote anything, so it goes only to the log. */
export function refusalOf(error: unknown): Refusal {
  if (isRefusal(error)) return error;
  logError("A request failed", error);
  if (isDiskFull(error))
    return new Refusal(
      503,
      "disk_full",
      "The server's disk is full. An admin can delete runs on the Storage page, or make room on the disk.",
    );
  if (isDatabaseUnavailable(error))
    return new Refusal(
      503,
      "unavailable",
      "The database is busy or out of reach. Send the request again shortly.",
      isDatabaseAway(error) ? { retry_after: AWAY_RETRY_SECONDS } : {},
    );
  return new Refusal(500, "internal_error", "Something went wrong in Runglass. The server's log has the cause.");
}

/** The headers that belong with a refusal, in whatever form its body is sent. */
export function refusalHeaders(refusal: Refusal): Record<string, string> {
  const { status } = refusal;
  return {
    ...UNCOMPRESSED,
    ...(status === 503 && { "Retry-After": String(retrySecondsOf(refusal)) }),
    ...(status === 401 && { "WWW-Authenticate": "Bearer" }),
  };
}

export function problemResponse(error: unknown): Response {
  const refusal = refusalOf(error);
  const { status, code, message, extra } = refusal;
  return Response.json(
    { type: "about:blank", title: STATUS_CODES[status], status, code, detail: message, ...extra },
    { status, headers: { ...refusalHeaders(refusal), "Content-Type": "application/problem+json" } },
  );
}
