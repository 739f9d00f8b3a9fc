// A month of made-up runs in 64 projects, of which the first three have an eighth each.
// The month is the same at any count, so more runs means denser ones.
import { createHash } from "node:crypto";
import { sha256 } from "../../lib/evidence/hash";
import type { Flag } from "../../lib/outline/triage/flags";

export const PROJECTS = Array.from({ length: 64 }, (_, index) => `team-${index}`);
export const MONTH_START = Date.UTC(2026, 9, 1);
export const DAYS = 30;
export const MONTH_MS = DAYS * 24 * 3_600_000;

const FLAGS: Flag[] = ["step_failed", "cut_short", "loop"];

export interface MadeUpRun {
  project: string;
  id: string;
  startedAt: number;
  durationMs: number;
  status: "running" | "failed" | "completed";
  agent: string;
  model: string;
  tools: string[];
  tag: string;
  release: string;
  user: string;
  /** A value of its metadata. */
  customer: string;
  flag: Flag | null;
  /** A score of 1 run in 10. */
  accuracy: number | null;
  /** Its hash. Those of one project that begin close together share one. */
  thread: string;
  input: number;
  output: number;
  /** Billionths of a dollar. */
  cost: number;
  stepId: string;
  bodyWords: string[];
}

export function runAt(index: number, count: number): MadeUpRun {
  const bytes = createHash("sha512").update(String(index)).digest();
  const pick = (slot: number, choices: number): number => bytes.readUInt32BE(slot * 4) % choices;
  const rarely = (slot: number, oneIn: number, word: string): string[] => (pick(slot, oneIn) === 0 ? [word] : []);
  const [input, output] = [100 + pick(0, 20_000), 10 + pick(1, 2000)];
  const status = index >= count - 40 ? "running" : pick(4, 20) === 0 ? "failed" : "completed";
  return {
    project: `team-${pick(2, 8) < 3 ? pick(2, 8) : 3 + pick(12, PROJECTS.length - 3)}`,
    id: bytes.toString("hex", 0, 16),
    startedAt: MONTH_START + Math.floor((index / count) * MONTH_MS),
    durationMs: Math.round(300 * 200 ** (pick(3, 10_000) / 10_000)),
    status,
    agent: `agent${pick(5, 6)}`,
    model: `model${pick(6, 4)}`,
    tools: [`tool${pick(7, 10)}`, ...rarely(8, 1000, "escalate")],
    tag: `tag${pick(9, 20)}`,
    release: `v${Math.floor((10 * index) / count)}`,
    user: `user${pick(13, count / 100)}`,
    customer: `customer${pick(14, 49)}`,
    flag: status === "completed" ? (FLAGS[pick(14, 100)] ?? null) : null,
    accuracy: pick(15, 10) === 0 ? pick(15, 101) / 100 : null,
    thread: Math.floor(index / 24)
      .toString(16)
      .padStart(32, "0"),
    input,
    output,
    cost: input * 150 + output * 600,
    stepId: bytes.toString("hex", 56, 64),
    bodyWords: [
      ...["where", "is", "my", pick(10, 2) === 0 ? "order" : "orders", `a${index}z`],
      ...Array.from(bytes.subarray(48, 56), (byte) => `word${byte}x`),
      ...rarely(11, 20, "refund"),
      ...(index < 500 ? [`legacy${index}z`] : []),
    ],
  };
}

export function durationOf(run: MadeUpRun): number | null {
  return run.status === "running" ? null : run.durationMs;
}

/** For a run that failed. */
export function problemOf({ agent, tools }: MadeUpRun): string {
  return sha256(agent + tools[0]).slice(0, 16);
}
