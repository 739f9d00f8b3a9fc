import assert from "node:assert/strict";
import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { runPath, type Client } from "../../e2e/support/client";

const PIECE = /"text":"([\d.]+)"/g;

export interface Viewer {
  /** How many items it has had. */
  items: number;
  lastN: number;
  close(): void;
}

export async function openFeed({ url, token }: Client, id: string): Promise<IncomingMessage> {
  const request = get(`${url}${runPath(id)}/feed?level=bodies`, {
    agent: false,
    headers: { authorization: `Bearer ${token}` },
  });
  const [response] = (await once(request, "response")) as [IncomingMessage];
  assert.equal(response.statusCode, 200);
  return response.on("error", () => {});
}

/** Follows a feed whose text pieces are the times at which they were written, and notes how late each is. */
export async function watchDelays(client: Client, id: string, delays: number[]): Promise<Viewer> {
  const response = await openFeed(client, id);
  const viewer: Viewer = { items: 0, lastN: 0, close: () => response.destroy() };
  let rest = "";
  response.setEncoding("utf8").on("data", (chunk: string) => {
    const now = performance.now();
    const lines = (rest + chunk).split("\n");
    rest = lines.pop() ?? "";
    viewer.items += lines.length;
    viewer.lastN = Number(/"n":(\d+)}$/.exec(lines.at(-1) ?? "")?.[1] ?? viewer.lastN);
    for (const [, writtenAt] of lines.join().matchAll(PIECE)) delays.push(now - Number(writtenAt));
  });
  return viewer;
}
