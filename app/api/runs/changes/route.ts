import { route } from "@/lib/http/route";
import { streamResponse } from "@/lib/http/stream-response";
import { followListChanges } from "@/lib/features/feed/list-changes";

export const GET = route(
  { summary: "Hear when a list may have changed", produces: ["text/event-stream"] },
  async ({ viewer, request }) => streamResponse(await followListChanges(viewer), request),
);
