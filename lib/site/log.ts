import { codeOf } from "../errors/refusal";
import { LOG_LEVELS, settings, type Settings } from "./settings";
import { singleton } from "./singleton";

type Fields = Record<string, string | number | undefined>;

/** A command that a person watches sets `tellFault`, and then writes no log. */
export const terminal = singleton<{ tellFault?: (message: string, error: unknown) => void }>("terminal", () => ({}));

/** One JSON line on standard error. Callers pass ids and counts, never run content or secrets. */
export function log(level: Settings["logLevel"], message: string, fields: Fields = {}): void {
  if (terminal().tellFault !== undefined) return;
  if (LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(settings().logLevel)) return;
  process.stderr.write(`${JSON.stringify({ time: new Date().toISOString(), level, message, ...fields })}\n`);
}

export function logError(message: string, error: unknown, fields: Fields = {}): void {
  terminal().tellFault?.(message, error);
  log("error", message, {
    ...fields,
    code: codeOf(error),
    error: error instanceof Error ? error.stack : String(error),
  });
}
