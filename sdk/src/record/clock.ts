const MOST_DRIFT_MS = 100;

let origin = performance.timeOrigin;

/** Milliseconds since 1970, fine enough to order quick steps, and still right after a sleep or a change of the clock. */
export function now(): number {
  const elapsed = performance.now();
  if (Math.abs(origin + elapsed - Date.now()) > MOST_DRIFT_MS) origin = Date.now() - elapsed;
  return origin + elapsed;
}

export function isoOf(ms: number): string {
  const micros = String(Math.floor((ms % 1) * 1000)).padStart(3, "0");
  return `${new Date(Math.floor(ms)).toISOString().slice(0, -1)}${micros}Z`;
}
