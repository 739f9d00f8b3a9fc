const QUIET_MS = 60 * 60_000;

const warnedAt = new Map<string, number>();

/** Warns of a topic at most once an hour, however many runs it touches. */
export function warn(topic: string, message: string): void {
  if (Date.now() - (warnedAt.get(topic) ?? -Infinity) < QUIET_MS) return;
  warnedAt.set(topic, Date.now());
  console.warn(`Runglass: ${message}`);
}

/** Tracing must never break what it traces. */
export function guarded(record: () => void): void {
  try {
    record();
  } catch (error) {
    const cause = error instanceof Error ? error.message : "an unknown error";
    warn("recording", `A step could not be recorded (${cause}). The agent is not affected.`);
  }
}
