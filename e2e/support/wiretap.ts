import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import type { AddressInfo } from "node:net";

/** Stands between a browser and a site, and keeps every byte of every reply, also of streams that never end. */
export async function wiretap(siteUrl: string) {
  const replies: Buffer[][] = [];
  const open = new Set<{ path: string }>();
  const paths: string[] = [];

  const server = createServer((request, response) => {
    const path = request.url ?? "/";
    const exchange = { path };
    open.add(exchange);
    paths.push(path);
    const headers = { ...request.headers, "accept-encoding": "identity" };
    const upstream = forward(siteUrl, { path, method: request.method, headers }, (reply) => {
      const bytes = [Buffer.from(reply.rawHeaders.join("\n"))];
      replies.push(bytes);
      reply.on("data", (chunk) => bytes.push(chunk));
      reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers));
    });
    upstream.on("error", () => response.destroy());
    response.on("close", () => {
      open.delete(exchange);
      upstream.destroy();
    });
    request.pipe(upstream);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    /** Cookies ignore the port, so a browser that signed in at the site is signed in here too. */
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    paths,
    heard: () => Buffer.concat(replies.flat()).toString(),
    openTo: (part: string) => [...open].filter(({ path }) => path.includes(part)).length,
    close: () => server.close().closeAllConnections(),
  };
}
