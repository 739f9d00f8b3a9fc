import { requireIngestKey, type IngestKey } from "../access/tokens";
import { bearerOf } from "./bearer";
import { routeFor } from "./route-for";

/** For an ingest key sent as a bearer token. */
export const ingestRoute = routeFor<{ key: IngestKey }>("key", async (request) => ({
  key: await requireIngestKey(bearerOf(request)),
}));
