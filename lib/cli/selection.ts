import { resolve } from "node:path";
import { InvalidArgumentError, Option, type Command } from "commander";
import type { FileSelection } from "../features/transfer/files/selection";
import { moment } from "../reader/moment";

const UNIT_MS: Record<string, number> = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

export type SendingOptions = FileSelection & { dryRun?: true };

function sinceIn(text: string): number {
  const [, count, unit = ""] = /^(\d+)([mhdw])$/.exec(text) ?? [];
  const since = count
    ? Date.now() - Number(count) * (UNIT_MS[unit] ?? NaN)
    : Date.parse(moment.safeParse(text).data ?? "");
  if (Number.isNaN(since))
    throw new InvalidArgumentError("Give a date such as 2026-11-12, a time with a zone, or an age such as 12h or 7d.");
  return since;
}

export function sinceOption(): Option {
  const meaning = "only logs and exported runs that were active since a date, or within an age such as 12h or 7d";
  return new Option("--since <time>", meaning).argParser(sinceIn);
}

export function cwdOption(): Option {
  const meaning = "only coding agents' sessions that began in this folder or below it";
  return new Option("--cwd <folder>", meaning).argParser((folder) => resolve(folder));
}

export function addSelection(command: Command): Command {
  return command
    .addOption(sinceOption())
    .addOption(cwdOption())
    .option("--dry-run", "list the runs, and send or store nothing");
}
