import * as z from "zod";
import { validate } from "../errors/validate";
import { CONTENT_TYPES } from "../features/feed/encode";
import { followRun } from "../features/feed/follow";
import type { FeedView } from "../features/feed/numbering";
import { route } from "./route";
import type { Handler } from "./route-for";
import { count, flag, levelQuery, runParams } from "./run-params";
import { streamResponse } from "./stream-response";

const feedQuery = levelQuery.extend({
  after: count.optional().describe("Resume after this n."),
  log: z.string().optional().describe("With after, the Runglass-Log header of the reply that gave those items."),
  payloads: z.enum(["omit", "new"]).optional().describe("Leave payloads out, or give only the values that each adds."),
  stay: flag.describe("Keep a feed open for a later part."),
  unverified: flag.describe("Open the feed of a run that does not verify."),
});

const SUMMARIES = { feed: "Follow a run, live or ended", replay: "Replay a sealed run, verified" };

export function feedRoute(kind: FeedView["route"]): Handler {
  return route(
    {
      summary: SUMMARIES[kind],
      produces: Object.values(CONTENT_TYPES),
      openToLinks: true,
      params: runParams,
      query: feedQuery,
    },
    async ({ viewer, params, query, request }) => {
      // The header wins: an EventSource that reconnects sends it to the address that it first opened.
      const lastEventId = request.headers.get("last-event-id");
      const stream = await followRun(viewer, params, {
        route: kind,
        level: query.level,
        after: lastEventId ? validate(count, lastEventId, "the Last-Event-ID header") : (query.after ?? 0),
        log: query.log,
        omitPayloads: query.payloads === "omit",
        onlyNew: query.payloads === "new",
        format: request.headers.get("accept")?.includes("text/event-stream") ? "sse" : "ndjson",
        stay: kind === "feed" && query.stay,
        unverified: kind === "feed" && query.unverified,
      });
      if (stream === null) return undefined;
      const response = streamResponse(stream, request);
      response.headers.set("Runglass-Log", stream.log);
      return response;
    },
  );
}
