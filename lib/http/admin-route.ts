import { requireAdmin } from "../access/change";
import type { Viewer } from "../access/viewer";
import { viewerOfRequest } from "./caller";
import { routeFor } from "./route-for";

/** Refuses all but admins before it looks at their input. The operations check again, since commands call them too. */
export const adminRoute = routeFor<{ viewer: Viewer }>("admin", async (request, contract, params) => {
  const viewer = await viewerOfRequest(request, contract, params);
  requireAdmin(viewer);
  return { viewer };
});
