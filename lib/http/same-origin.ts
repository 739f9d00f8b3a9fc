import { Refusal } from "../errors/refusal";
import { settings } from "../site/settings";

export function isSameOrigin(headers: Headers): boolean {
  const site = headers.get("sec-fetch-site");
  if (site !== null) return site === "same-origin";
  // Over plain HTTP a browser sends only Origin. A caller that sends neither is no browser, so nobody can trick it.
  const origin = headers.get("origin");
  return origin === null || origin === settings().url || URL.parse(origin)?.host === headers.get("host");
}

/** A browser adds the cookie to requests that a page on another port or subdomain makes, so the cookie is not enough. */
export function requireSameOrigin({ headers }: Request): void {
  if (isSameOrigin(headers)) return;
  throw new Refusal(
    403,
    "cross_origin",
    `A change made with the sign-in cookie must come from a page of ${settings().url}. From elsewhere, use a personal token.`,
  );
}
