// A read that is timed at two sizes, with a check of its reply.
import assert from "node:assert/strict";
import type { Level } from "../../../lib/levels/level";
import { MONTH_START, type MadeUpRun } from "../many-runs";

export const HOUR_MS = 3_600_000;

export type Levels = Record<string, Level>;

/** What one viewer can see. The runs are the oldest first. */
export interface Seen {
  runs: readonly MadeUpRun[];
  levels: Levels;
}

export interface Case {
  name: string;
  path: string;
  check(reply: string): void;
  /** It goes through every run of its period, so it must tell its progress and has no target for its time. */
  isScan?: boolean;
}

export interface Period {
  query: string;
  has(run: MadeUpRun): boolean;
}

export function iso(ms: number): string {
  return new Date(ms).toISOString();
}

export function periodOf(since: number, hours: number): Period {
  const until = since + hours * HOUR_MS;
  return {
    query: `since=${iso(since)}&until=${iso(until)}`,
    has: ({ startedAt }) => startedAt >= since && startedAt < until,
  };
}

/** As a page asks for a week in Kolkata, whose days begin on the half hour. */
export const WEEK = periodOf(MONTH_START + (7 * 24 - 5.5) * HOUR_MS, 7 * 24);

export function apiCase<Reply>(name: string, path: string, found: (reply: Reply) => unknown, expected: unknown): Case {
  return { name, path, check: (reply) => assert.deepEqual(found(JSON.parse(reply) as Reply), expected, name) };
}

/** A page as the server renders it. */
export function htmlCase(name: string, path: string, text: string): Case {
  return { name, path, check: (reply) => assert.ok(reply.includes(text), name) };
}

/** How many runs there are of each name. */
export function tally(
  runs: readonly MadeUpRun[],
  nameOf: (run: MadeUpRun) => string | null,
): Map<string | null, number> {
  const counts = new Map<string | null, number>();
  for (const name of runs.map(nameOf)) counts.set(name, (counts.get(name) ?? 0) + 1);
  return counts;
}
