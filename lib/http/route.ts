import type { Viewer } from "../access/viewer";
import { viewerOfRequest } from "./caller";
import { requireOwnHost } from "./gate";
import { routeFor } from "./route-for";

/** For a signed-in person or a personal token, and for a share link where the contract says so. */
export const route = routeFor<{ viewer: Viewer }>("user", async (request, contract, params) => ({
  viewer: await viewerOfRequest(request, contract, params),
}));

/** For anyone. */
export const publicRoute = routeFor("anyone", async ({ headers }) => {
  requireOwnHost(headers.get("host"));
  return {};
});
