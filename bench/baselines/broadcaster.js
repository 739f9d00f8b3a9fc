// The least that a live feed could do: no storage, no access check, and one write to each viewer every 100 ms.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const viewers = new Set();
let pending = "";
let n = 1;

createServer(async (request, response) => {
  if (request.method === "POST") {
    for (const entry of (await json(request)).entries) pending += `${JSON.stringify({ ...entry, n: ++n })}\n`;
    response.end("{}");
  } else if (request.url === "/") {
    response.end();
  } else {
    response.write(`${JSON.stringify({ type: "event", n: 1 })}\n`);
    viewers.add(response.on("close", () => viewers.delete(response)));
  }
}).listen({ host: "127.0.0.1", port: Number(process.argv[2]), backlog: 2048 });

setInterval(() => {
  if (pending === "") return;
  const bytes = Buffer.from(pending);
  pending = "";
  for (const viewer of viewers) viewer.write(bytes);
}, 100);
