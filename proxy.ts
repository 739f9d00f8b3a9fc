import { randomBytes } from "node:crypto";
import { NextResponse, type NextRequest } from "next/server";
import { THEME_COOKIE, themeOf } from "./app/_ui/theme";
import { foreignHost, isForeignHost } from "./lib/http/gate";
import { settings } from "./lib/site/settings";

function policyWith(nonce: string, framedBy: readonly string[]): string {
  return [
    "default-src 'none'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'`,
    // Rows and menus are placed by inline styles, which can load nothing that the other rules do not allow.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' blob:",
    "font-src 'self' data:",
    "connect-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    `frame-ancestors ${framedBy.join(" ") || "'none'"}`,
  ].join("; ");
}

/** A page cannot choose its own status, and that of a dead share link says why in words and is 401. */
async function termsOf(path: string): Promise<{ status: number; framedBy: string[] }> {
  const token = /^\/s\/([^/]+)$/.exec(path)?.[1];
  if (token === undefined) return { status: 200, framedBy: [] };
  const { findLink, originsOfLink } = await import("./lib/access/links/open");
  return { status: (await findLink(token)).state === "live" ? 200 : 401, framedBy: await originsOfLink(token) };
}

/** It sets headers, and leaves it to each page to check access. */
export async function proxy(request: NextRequest): Promise<NextResponse> {
  if (isForeignHost(request.headers.get("host"))) return new NextResponse(foreignHost().message, { status: 403 });
  const { pathname, searchParams } = request.nextUrl;
  const { status, framedBy } = await termsOf(pathname);
  const policy = policyWith(randomBytes(16).toString("base64"), framedBy);
  // Next finds the nonce for its scripts in the request's header.
  const headers = new Headers(request.headers);
  headers.set("Content-Security-Policy", policy);
  // An embedded page is the same for everyone, and has the theme that its host asks for.
  if (framedBy.length > 0 && searchParams.get("embed") === "1")
    headers.set("Cookie", `${THEME_COOKIE}=${themeOf(searchParams.get("theme") ?? undefined)}`);
  return NextResponse.next({
    request: { headers },
    status,
    headers: {
      "Content-Security-Policy": policy,
      "Referrer-Policy": "no-referrer",
      "X-Content-Type-Options": "nosniff",
      "X-Robots-Tag": "noindex, nofollow",
      ...(settings().url.startsWith("https:") && { "Strict-Transport-Security": "max-age=31536000" }),
    },
  });
}

// Pages only: on a path that matches, Next cuts a request's body at 10 MB without a word.
export const config = { matcher: "/((?!api/|v1/|langsmith/|k/|mcp$|metrics$|_next/|icon\\.svg$).*)" };
