import type { Viewer } from "../access/viewer";
import { isRefusal, Refusal } from "../errors/refusal";
import { maskJson } from "../masking/json";
import { viewerOfRequest } from "./caller";
import { readableByEmbedders } from "./cross-origin";
import { requireOwnHost } from "./gate";
import { routeFor } from "./route-for";

const viewerRoute = routeFor<{ viewer: Viewer }>("user", async (request, contract, params) => ({
  viewer: await viewerOfRequest(request, contract, params),
}));

function maskRefusal(error: unknown): never {
  throw isRefusal(error)
    ? new Refusal(error.status, error.code, maskJson(error.message), maskJson(error.extra))
    : error;
}

/**
 * For a signed-in person or a personal token, and for a share link where the contract says so. Some runs are stored
 * with their credentials, so all JSON that a link gets is masked. Streams and downloads see to their own.
 */
export const route: typeof viewerRoute = (contract, handle) => {
  const handler = viewerRoute(contract, (input) =>
    input.viewer.kind === "link" ? handle(input).then((reply) => maskJson(reply), maskRefusal) : handle(input),
  );
  return contract.openToLinks ? readableByEmbedders(handler) : handler;
};

/** For anyone. */
export const publicRoute = routeFor("anyone", async ({ headers }) => {
  requireOwnHost(headers.get("host"));
  return {};
});
