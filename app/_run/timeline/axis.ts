/** The stretch of time that the waterfall spans. */
export interface Axis {
  from: number;
  length: number;
}

export function axisOf(from: number, to: number): Axis {
  return { from, length: Math.max(to - from, 0.001) };
}

/** From 0 to 100. */
export function percentAt({ from, length }: Axis, moment: number): number {
  return Math.min(100, Math.max(0, ((moment - from) / length) * 100));
}

const UNITS = [
  { name: "ms", ms: 1, steps: [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200] },
  { name: "s", ms: 1000, steps: [0.5, 1, 2, 5, 10, 15, 30] },
  { name: "m", ms: 60_000, steps: [1, 2, 5, 10, 15, 30] },
  { name: "h", ms: 3_600_000, steps: [1, 2, 6, 12] },
  { name: "d", ms: 86_400_000, steps: [1, 2, 7, 30, 365, 3650] },
].flatMap(({ name, ms, steps }) => steps.map((step) => ({ name, step, ms: step * ms })));

/** A few round lengths of time from the axis's start. */
export function ticksOf({ length }: Axis): { percent: number; label: string }[] {
  const unit = UNITS.find(({ ms }) => length / ms <= 5);
  if (unit === undefined) return [];
  return Array.from({ length: Math.ceil((length * 0.92) / unit.ms) }, (_, index) => ({
    percent: ((index * unit.ms) / length) * 100,
    label: index === 0 ? "0" : `${Number((index * unit.step).toFixed(1))}${unit.name}`,
  }));
}
