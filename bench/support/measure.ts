import { setTimeout as sleep } from "node:timers/promises";
import pidtree from "pidtree";
import pidusage from "pidusage";
import { MIB } from "../../lib/errors/limits";
import { codeOf } from "../../lib/errors/refusal";

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((left, right) => left - right)[Math.ceil(values.length * share) - 1] ?? NaN;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median of each measurement. They take turns, so that a busy moment on the machine falls on all alike. */
export async function medians(rounds: number, ...measurements: (() => Promise<number>)[]): Promise<number[]> {
  const results = measurements.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, measure] of measurements.entries()) results[index]?.push(await measure());
  }
  return results.map((values) => percentile(values, 0.5));
}

/** A command that is measured ends with its work. */
function whenEnded(error: unknown): Record<string, never> {
  if (codeOf(error) === "ENOENT" || codeOf(error) === "ESRCH") return {};
  throw error;
}

async function usageOf(pids: number[]): Promise<{ cpuSeconds: number; mib: number }> {
  const processes = Object.values(await pidusage(pids).catch(whenEnded)).filter(Boolean);
  return {
    cpuSeconds: processes.reduce((sum, { ctime }) => sum + ctime, 0) / 1000,
    mib: processes.reduce((sum, { memory }) => sum + memory, 0) / MIB,
  };
}

export interface Usage {
  cpuSeconds: number;
  startMib: number;
  peakMib: number;
}

/** What servers and their child processes use during some work. Memory is resident size, sampled every 25 ms. */
export async function usageDuring(servers: number | number[], work: () => Promise<unknown>): Promise<Usage> {
  const pids = (await Promise.all([servers].flat().map((pid) => pidtree(pid, { root: true })))).flat();
  const start = await usageOf(pids);
  let peakMib = start.mib;
  let isDone = false;
  const sample = async (): Promise<void> => {
    for (; !isDone; await sleep(25)) peakMib = Math.max(peakMib, (await usageOf(pids)).mib);
  };
  await Promise.all([sample(), work().finally(() => (isDone = true))]);
  return { cpuSeconds: (await usageOf(pids)).cpuSeconds - start.cpuSeconds, startMib: start.mib, peakMib };
}
