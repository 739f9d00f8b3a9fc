import type { Command } from "commander";
import { isDatabaseUnavailable } from "../db/unavailable";
import { isDiskFull } from "../errors/disk-full";
import { codeOf, isRefusal, messageOf } from "../errors/refusal";
import { terminal } from "../site/log";
import { settings } from "../site/settings";
import { tell } from "./output";

function fullDisk(error: unknown): string {
  if (codeOf(error) === "ENOSPC") return "A disk";
  return settings().postgresUrl === null ? `The disk of ${settings().dataDir}` : "PostgreSQL's disk";
}

/** Prisma quotes its own call, which tells an operator nothing, and gives the cause on the last line. */
const PRISMA_CALL = /^\s*Invalid `[^`]*` invocation[^]*\n(?=.)/;

/** Why a command failed, for the one who ran it. */
export function describeFailure(error: unknown): string {
  if (isRefusal(error) || !(error instanceof Error)) return messageOf(error);
  if (isDiskFull(error)) return `${fullDisk(error)} is full. Make room on it, and run the command again.`;
  if (isDatabaseUnavailable(error) && PRISMA_CALL.test(error.message))
    return `The database is busy or out of reach. ${error.message.replace(PRISMA_CALL, "")}`;
  // A stack trace helps only with a fault of ours.
  return codeOf(error) !== undefined || isDatabaseUnavailable(error) ? error.message : String(error.stack);
}

/** The JSON log is the server's. Any other command reports a refusal itself, and has only the other faults left to tell. */
export function tellFaultsInWords(program: Command): void {
  program.hook("preAction", (_, command) => {
    if (command.name() === "serve") return;
    terminal().tellFault = (message, error) => {
      if (!isRefusal(error)) tell(`runglass: ${message}: ${describeFailure(error)}`);
    };
  });
}
