import { text } from "node:stream/consumers";
import { standIn } from "./tracer";

/** A receiver on loopback. It answers with `status` and `headers`, and a redirect leads back to itself. */
export async function startReceiver() {
  const receiver = {
    status: 200,
    headers: {},
    heard: [] as { path: string; body: string; headers: Record<string, string> }[],
  };
  const server = await standIn(async (request, response) => {
    receiver.heard.push({
      path: request.url ?? "",
      body: await text(request),
      headers: request.headers as Record<string, string>,
    });
    response.writeHead(receiver.status, { location: "/elsewhere", ...receiver.headers }).end();
  });
  const messagesTo = (path: string) =>
    receiver.heard.filter((each) => each.path === path).map(({ body }) => JSON.parse(body));
  return Object.assign(receiver, server, { messagesTo });
}
