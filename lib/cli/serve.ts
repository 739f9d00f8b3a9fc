import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import type { FileSelection } from "../features/transfer/files/selection";
import { takeShortcuts } from "./shortcuts";
import { settings } from "../site/settings";
import { shutdown } from "../site/shutdown";
import { checkAddress, startNext } from "./next-server";
import { print, tell } from "./output";
import { cwdOption, sinceOption } from "./selection";
import { indexFirstRuns, upgrade } from "./upgrade";

// Long enough for streams to say why they end and for commits to be acknowledged. Anything later is sent again.
const SHUTDOWN_GRACE_MS = 400;

const PARENT_POLL_MS = 200;

/** `npm start` passes a signal on to its shell, and some shells then end without passing it further. */
async function npmStartEnded(): Promise<void> {
  const { npm_lifecycle_event: script, npm_package_name: name } = process.env;
  if (script !== "start" || name !== manifest.name) return new Promise(() => {});
  for (const shell = process.ppid; process.ppid === shell;) await sleep(PARENT_POLL_MS);
}

async function serve({
  runs,
  project,
  ...selection
}: FileSelection & { runs?: string; project: string }): Promise<void> {
  const orphaned = npmStartEnded();
  const { host, port, grpcPort } = settings();
  await checkAddress(host, port, "PORT");
  if (grpcPort !== null) await checkAddress(host, grpcPort, "RUNGLASS_GRPC_PORT");
  // So that a wrong setting stops the start, and not the first sign-in.
  (await import("../access/sign-in/settings")).signInSettings();
  await upgrade();
  await (await import("../db/site-secrets")).siteSecrets();
  (await import("./threads/writers")).startWriters();
  await indexFirstRuns();
  if (runs !== undefined) await (await import("./serve-runs")).startFollowing(runs, project, selection);
  const setupLink = await (await import("../access/sign-in/setup")).createSetupLink();
  (await import("../http/metrics")).measureRequests();
  (await import("../http/node-response")).trackNodeResponses();
  takeShortcuts();
  if (grpcPort !== null) await (await import("../http/sources/grpc")).serveGrpc(host, grpcPort);

  // Next changes the working folder, so every relative path is resolved before this.
  await startNext(settings());
  tell(`Runglass is at ${settings().url}`);
  if (setupLink !== null)
    await print(`This site has no admin yet. Open this link, which works once, to become the first:\n  ${setupLink}\n`);

  await Promise.race([once(process, "SIGTERM"), once(process, "SIGINT"), orphaned]);
  shutdown().abort();
  await sleep(SHUTDOWN_GRACE_MS);
}

export function addServe(program: Command): void {
  program
    .command("serve")
    .description("serve the site")
    .option("--runs <path>", "follow coding agents' logs or provrun's runs on this machine")
    .option("--project <project>", "the project for those runs", "default")
    .addOption(sinceOption())
    .addOption(cwdOption())
    .action(serve);
}
