import type { Level } from "@/lib/levels/level";
import { Client, runPath } from "./client";

/** Calls a site with a share link, and nothing else. */
export class LinkClient extends Client {
  constructor(
    url: string,
    readonly link: { id: string; token: string; url: string; expires_at: string },
  ) {
    super(url);
  }

  override fetch(path: string, init?: RequestInit) {
    return super.fetch(`${path}${path.includes("?") ? "&" : "?"}share=${this.link.token}`, init);
  }
}

export const SHOP = "https://shop.example.com";

/** A link as a page of an allowed origin uses it. */
export class EmbeddedLink extends LinkClient {
  override fetch(path: string, init: RequestInit = {}) {
    return super.fetch(path, { ...init, headers: { ...init.headers, origin: SHOP } });
  }
}

export async function share(sharer: Client, id: string, level: Level, terms: object = {}, project?: string) {
  const response = await sharer.send("POST", `${runPath(id, project)}/shares`, { level, ...terms });
  if (response.status !== 201)
    throw new Error(`Sharing was answered with ${response.status}: ${await response.text()}`);
  return new LinkClient(sharer.url, await response.json());
}
