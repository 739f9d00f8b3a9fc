import { requireAdmin } from "@/lib/access/change";
import { sha256 } from "@/lib/evidence/hash";
import { bearerOf } from "@/lib/http/bearer";
import { viewerOfRequest } from "@/lib/http/caller";
import { metricsResponse } from "@/lib/http/metrics";
import { routeFor } from "@/lib/http/route-for";
import { settings } from "@/lib/site/settings";

export const dynamic = "force-dynamic";

/** For an admin, or for the metrics token, which opens nothing else and works while the database is away. */
const metricsRoute = routeFor("admin", async (request, contract, params) => {
  const { metricsToken } = settings();
  // Hashes are compared, so that the time taken says nothing of the token.
  const isScraper = metricsToken !== null && sha256(bearerOf(request) ?? "") === sha256(metricsToken);
  if (!isScraper) requireAdmin(await viewerOfRequest(request, contract, params));
  return {};
});

export const GET = metricsRoute({}, async () => metricsResponse());
