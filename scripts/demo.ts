// `npm run demo`: the site on throwaway data, with a made-up week of runs, and the example agent running in a loop.
import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import getPort from "get-port";
import { Runglass, type Trace } from "runglass-sdk";
import { askSupport } from "../sdk/example/agent";
import { SCENES } from "../sdk/example/script";
import { ScriptedModel } from "../sdk/example/scripted-model";
import { signedInLink } from "./demo/signed-in-link";
import { DemoSite } from "./demo/site";
import { sendWeek } from "./demo/week";

const PAUSE_MS = 6000;
const account = { email: "demo@example.com", password: randomBytes(12).toString("base64url") };

const dataDir = mkdtempSync(path.join(tmpdir(), "runglass-demo-"));
const site = new DemoSite(await getPort({ host: "127.0.0.1", port: Number(process.env.PORT) || 3000 }), dataDir);
process.on("exit", () => {
  site.server?.kill("SIGKILL");
  rmSync(dataDir, { recursive: true, force: true, maxRetries: 5 });
});
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(0));

console.error("Starting a site on throwaway data…");
site.run(["user", "add", account.email, "--admin", "--password-stdin"], account.password);
site.run(["grant", account.email, "default", "bodies"]);
const key = site.run(["token", "create", "--ingest", "default"]);
const server = await site.serve();
await sendWeek(site.url, key);

const runglass = new Runglass({ url: site.url, key, surface: "chat", stream: true, tags: ["demo", "scripted model"] });
let asked = 0;

function startRun(): { trace: Trace; answered: Promise<string> } {
  const { question } = SCENES[asked++ % SCENES.length] ?? SCENES[0];
  const trace = runglass.trace(question, { user: "customer@example.com" });
  return { trace, answered: askSupport(new ScriptedModel(), question, trace) };
}

// Whoever opens the link gets a run of their own, so that they see it from its first step.
const link = await signedInLink(site.url, account, async () => {
  const { trace } = startRun();
  await sleep(200);
  await runglass.flush();
  return trace.url;
});
console.log(`Open this link, which signs you in once, to watch a run as it happens:

  ${link}

The agent is a real LangGraph graph. Its model is scripted: it recites set answers and needs no key.
The week of runs behind Problems, Threads and Overview is made up, and tagged so.
Switch the level on the run's page to see what a colleague with less access would.
To sign in again at ${site.url}, use ${account.email} and ${account.password}
Ctrl+C stops the demo and deletes its data.`);

server.on("exit", (code) => process.exit(code));
for (;;) {
  await startRun().answered;
  await sleep(PAUSE_MS);
}
