import type { Viewer } from "../access/viewer";
import { viewerOfRequest } from "./caller";
import { routeFor } from "./route-for";

/** For a signed-in person or a personal token. */
export const route = routeFor<{ viewer: Viewer }>("token", async (request) => ({
  viewer: await viewerOfRequest(request),
}));

/** For anyone. */
export const publicRoute = routeFor("none", async () => ({}));
