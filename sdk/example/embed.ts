// A shop's own page, which shows a customer their conversation while the agent works: `npm run example:embed`.
// It needs RUNGLASS_URL and RUNGLASS_KEY, and in RUNGLASS_TOKEN a personal token of someone who has bodies.
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { Runglass } from "runglass-sdk";
import { askSupport } from "./agent";
import { SCENES } from "./script";
import { ScriptedModel } from "./scripted-model";

const { RUNGLASS_URL: site, RUNGLASS_TOKEN: token, RUNGLASS_PROJECT: project = "default", PORT = "4000" } = process.env;
const runglass = new Runglass();

/** The token stays on the server. The browser gets a link that reads one conversation, for half an hour. */
async function linkTo(runId: string): Promise<string> {
  const response = await fetch(`${site}/api/projects/${project}/runs/${runId}/shares`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: JSON.stringify({ view: "conversation", minutes: 30, label: "The shop's help page" }),
  });
  const reply = (await response.json()) as { embed_url: string; detail?: string };
  if (!response.ok) throw new Error(`Runglass made no link: ${reply.detail}`);
  return reply.embed_url;
}

function pageWith(frame: string): string {
  return `<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Bicycle shop</title>
<body style="font-family: system-ui; max-width: 40rem; margin: 2rem auto; padding: 0 1rem">
  <h1>How can we help?</h1>
  <form method="post" style="display: flex; gap: 0.5rem; margin-bottom: 1rem">
    <input name="question" aria-label="Question" value="${SCENES[0].question}" style="flex: 1" required>
    <button>Ask</button>
  </form>
  ${frame}
</body>
</html>`;
}

async function frameFor(request: IncomingMessage): Promise<string> {
  const question = new URLSearchParams(await text(request)).get("question");
  if (question === null) return "";
  const trace = runglass.trace(question, { surface: "chat" });
  // The link comes first, so that the page is there before the run is.
  const url = await linkTo(trace.runId);
  askSupport(new ScriptedModel(), question, trace).catch(console.error);
  return `<iframe src="${url}&amp;theme=light" title="Conversation" width="100%" height="360" style="border: 1px solid #ddd; box-sizing: border-box"></iframe>`;
}

async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
  try {
    const page = pageWith(await frameFor(request));
    response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(page);
  } catch (error) {
    response.writeHead(502, { "content-type": "text/plain" }).end(String(error));
  }
}

const server = createServer(answer).listen(Number(PORT), "127.0.0.1", () => {
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  console.log(`The shop is at ${origin}. Allow it with: runglass project set ${project} --embed-origin ${origin}`);
});
