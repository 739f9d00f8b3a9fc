import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import type { Command } from "commander";
import * as z from "zod";
import { codeOf, messageOf } from "../errors/refusal";
import type { FileSelection } from "../features/transfer/files/selection";
import { remoteDestination, remoteFileDestination, type Site } from "../features/transfer/sender/remote";
import { isSound, type Report } from "../features/transfer/sender/send-runs";
import { readEnvironment, settings } from "../site/settings";
import { describeReport } from "./folder-report";
import { followersOf, type Followers } from "./follow-path";
import { print, printable, tell } from "./output";
import { addSelection, type SendingOptions } from "./selection";
import { sendPaths } from "./send-paths";

const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;
const FLUSH_PATIENCE_MS = 30_000;
const KEY_RULE =
  "must be an ingest key. Make one on the project's Connect page, or with: runglass token create --ingest PROJECT";

const onAddress = (url: string): void => void print(`${printable(url)}\n`);

function siteFromEnvironment(): Site {
  const { RUNGLASS_KEY } = readEnvironment(z.object({ RUNGLASS_KEY: z.string(KEY_RULE).regex(/^[!-~]+$/, KEY_RULE) }));
  return { url: settings().url, key: RUNGLASS_KEY };
}

async function pushOnce(path: string, options: SendingOptions): Promise<number> {
  const site = options.dryRun ? null : siteFromEnvironment();
  const target = site && { folders: remoteDestination(site), files: remoteFileDestination(site), onAddress };
  const { summary, isSound } = await sendPaths([path], target && { ...target, mode: "push" }, options);
  if (summary !== null) tell(summary);
  return isSound ? 0 : 1;
}

function followersAt(path: string, site: Site, selection: FileSelection, onUnsound?: () => void): Promise<Followers> {
  const onReport = (report: Report): void => {
    if (!isSound(report)) onUnsound?.();
    tell(describeReport(report));
  };
  const destinations = { folders: remoteDestination(site, []), files: remoteFileDestination(site, []) };
  return followersOf(path, destinations, selection, {
    onAddress,
    onReport,
    onFault: (what, fault) => tell(`${what}: ${fault}`),
  });
}

async function followUntilStopped(path: string, site: Site, selection: FileSelection): Promise<number> {
  let isAllSound = true;
  const stop = new AbortController();
  for (const signal of STOP_SIGNALS) process.once(signal, () => stop.abort());
  const { folders, files } = await followersAt(path, site, selection, () => (isAllSound = false));
  await Promise.all([folders?.follow(stop.signal), files?.follow(stop.signal)]);
  return stop.signal.aborted || isAllSound ? 0 : 1;
}

/** The job's exit code, as a shell would give it. */
async function runJob([program = "", ...args]: string[]): Promise<number> {
  const job = spawn(program, args, { stdio: "inherit" });
  const passOn = (signal: NodeJS.Signals): void => {
    // A terminal sends its Ctrl-C to the job itself, and a second one makes many programs quit without cleaning up.
    if (signal !== "SIGINT" || !process.stdin.isTTY) job.kill(signal);
  };
  for (const signal of STOP_SIGNALS) process.on(signal, passOn);
  try {
    const [code, signal] = (await once(job, "exit")) as [number | null, NodeJS.Signals];
    return code ?? 128 + constants.signals[signal];
  } catch (error) {
    tell(`runglass: Cannot start ${program} (${messageOf(error)}). Check the command after "--".`);
    return codeOf(error) === "ENOENT" ? 127 : 126;
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, passOn);
  }
}

async function followAndFlush({ folders, files }: Followers, jobEnded: AbortSignal, path: string): Promise<void> {
  try {
    const flushed = folders?.follow(jobEnded).then(() => folders.flush(FLUSH_PATIENCE_MS));
    const [isFlushed = true] = await Promise.all([flushed, files?.follow(jobEnded, FLUSH_PATIENCE_MS)]);
    if (isFlushed) return;
  } catch (error) {
    tell(`runglass: ${messageOf(error)}`);
  }
  tell(`Not all runs were sent. They are still on this machine: send them with "runglass push ${path}".`);
}

async function followJob(path: string, site: Site, selection: FileSelection, command: string[]): Promise<number> {
  // A wrong key is told before the job starts. A site that is down does not hold the job up.
  await remoteDestination(site, [])
    .closed([])
    .catch((error: unknown) => {
      if (codeOf(error) === "unauthenticated") throw error;
    });
  const followers = await followersAt(path, site, selection);
  const jobEnded = new AbortController();
  const [code] = await Promise.all([
    runJob(command).finally(() => jobEnded.abort()),
    followAndFlush(followers, jobEnded.signal, path),
  ]);
  return code;
}

export function addPush(program: Command): void {
  const push = program
    .command("push")
    .description("send runs to the site at RUNGLASS_URL with the ingest key in RUNGLASS_KEY, and print their addresses")
    .usage("<path> [options] [-- command...]")
    .argument("<path>", "coding agents' logs, exported traces or provrun runs, as a file, folder or archive")
    .argument("[command...]", "a job to run: its runs are followed, and its exit code is this command's")
    .option("--follow", "keep sending as they are written");
  addSelection(push).action(async (path: string, job: string[], options: SendingOptions & { follow?: true }) => {
    // Otherwise a second path, as from a shell's wildcard, would be run as a program.
    if (job.length > 0 && process.argv.at(-job.length - 1) !== "--") {
      push.error('error: push takes one path, and a command only after "--"');
    }
    if (job.length > 0 && options.dryRun) push.error("error: --dry-run takes no command");
    if (job.length > 0) process.exitCode = await followJob(path, siteFromEnvironment(), options, job);
    else if (options.follow && !options.dryRun)
      process.exitCode = await followUntilStopped(path, siteFromEnvironment(), options);
    else process.exitCode = await pushOnce(path, options);
  });
}
