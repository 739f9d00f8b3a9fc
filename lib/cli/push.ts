import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import type { Command } from "commander";
import * as z from "zod";
import { codeOf, messageOf } from "../errors/refusal";
import type { Follower } from "../features/transfer/sender/follower";
import { remoteDestination, type Site } from "../features/transfer/sender/remote";
import { isSound, type Report } from "../features/transfer/sender/send-runs";
import { readEnvironment, settings } from "../site/settings";
import { describeReport, summaryOf } from "./folder-report";
import { followerOf } from "./follow-path";
import { print, printable, tell } from "./output";
import { sendPath } from "./send-path";

const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;
const FLUSH_PATIENCE_MS = 30_000;
const KEY_RULE =
  "must be an ingest key. Make one on the project's Connect page, or with: runglass token create --ingest PROJECT";

const onAddress = (url: string): void => void print(`${printable(url)}\n`);

function siteFromEnvironment(): Site {
  const { RUNGLASS_KEY } = readEnvironment(z.object({ RUNGLASS_KEY: z.string(KEY_RULE).regex(/^[!-~]+$/, KEY_RULE) }));
  return { url: settings().url, key: RUNGLASS_KEY };
}

async function pushOnce(path: string, site: Site): Promise<number> {
  const reports = await sendPath(path, remoteDestination(site), "push", { onAddress });
  tell(summaryOf(reports));
  return reports.every(isSound) ? 0 : 1;
}

async function followUntilStopped(path: string, site: Site): Promise<number> {
  const reports: Report[] = [];
  const onReport = (report: Report): void => {
    if (!isSound(report)) reports.push(report);
    tell(describeReport(report));
  };
  const stop = new AbortController();
  for (const signal of STOP_SIGNALS) process.once(signal, () => stop.abort());
  await followerOf(path, remoteDestination(site, []), { onAddress, onReport }).follow(stop.signal);
  return stop.signal.aborted || reports.length === 0 ? 0 : 1;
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

async function followAndFlush(follower: Follower, jobEnded: AbortSignal, path: string): Promise<void> {
  try {
    await follower.follow(jobEnded);
    if (await follower.flush(FLUSH_PATIENCE_MS)) return;
  } catch (error) {
    tell(`runglass: ${messageOf(error)}`);
  }
  tell(`Not all runs were sent. They are still on this machine: send them with "runglass push ${path}".`);
}

async function followJob(path: string, site: Site, command: string[]): Promise<number> {
  const destination = remoteDestination(site, []);
  // A wrong key is told before the job starts. A site that is down does not hold the job up.
  await destination.closed([]).catch((error: unknown) => {
    if (codeOf(error) === "unauthenticated") throw error;
  });
  const follower = followerOf(path, destination, { onAddress, onReport: (report) => tell(describeReport(report)) });
  const jobEnded = new AbortController();
  const [code] = await Promise.all([
    runJob(command).finally(() => jobEnded.abort()),
    followAndFlush(follower, jobEnded.signal, path),
  ]);
  return code;
}

export function addPush(program: Command): void {
  program
    .command("push")
    .description(
      "send provrun runs to the site at RUNGLASS_URL with the ingest key in RUNGLASS_KEY, and print their addresses",
    )
    .usage("<path> [--follow] [-- command...]")
    .argument("<path>", "a run folder, a runs root or an archive")
    .argument("[command...]", "a job to run: its runs are followed, and its exit code is this command's")
    .option("--follow", "keep sending as provrun writes")
    .action(async (path: string, job: string[], { follow }: { follow?: true }, command: Command) => {
      // Otherwise a second path, as from a shell's wildcard, would be run as a program.
      if (job.length > 0 && process.argv.at(-job.length - 1) !== "--") {
        command.error('error: push takes one path, and a command only after "--"');
      }
      const site = siteFromEnvironment();
      if (job.length > 0) process.exitCode = await followJob(path, site, job);
      else process.exitCode = await (follow ? followUntilStopped(path, site) : pushOnce(path, site));
    });
}
