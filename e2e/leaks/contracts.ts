import type { CallerKind, Handler } from "@/lib/http/route-for";
import type { Caller } from "./world";

// The OpenAPI route imports all the others, in a way that only Next's bundler can.
const FILES = import.meta.glob<Record<string, Partial<Handler>>>(["../../app/**/route.ts", "!**/openapi.json/**"]);

/** Who may call a route such as `GET /api/runs`, by its own contract. Pages and other people's protocols have none. */
export async function callersOf(route: string) {
  const [method = "", address] = route.split(" ");
  return (await FILES[`../../app${address}/route.ts`]?.())?.[method]?.contract?.callers;
}

export function isOfKind(caller: Caller, kind: CallerKind) {
  if (caller.isConversation) return kind === "conversation" || kind === "anyone";
  return kind === "anyone" || (kind === "admin" ? caller.admin === true : caller.kind === kind);
}
