import { originsOfLink } from "../access/links/open";
import type { Handler } from "./route-for";

/**
 * Lets a page of an origin that the link's project lists read the reply, refusals included. Credentials are never
 * allowed, so a browser gives no page a reply that its cookies went into.
 */
export function readableByEmbedders(handler: Handler): Handler {
  const readable = async (...[request, context]: Parameters<Handler>): Promise<Response> => {
    const origin = request.headers.get("origin");
    const share = origin === null ? null : new URL(request.url).searchParams.get("share");
    // A database that is away is for the handler to report.
    const origins = share ? await originsOfLink(share).catch((): string[] => []) : [];
    const response = await handler(request, context);
    if (origin === null || !origins.includes(origin)) return response;
    response.headers.set("Access-Control-Allow-Origin", origin);
    response.headers.set("Access-Control-Expose-Headers", "Runglass-Log, Content-Disposition");
    response.headers.append("Vary", "Origin");
    return response;
  };
  return Object.assign(readable, { contract: handler.contract });
}
