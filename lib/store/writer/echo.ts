// With LANGSMITH_OTEL_ENABLED alone, LangSmith's client sends each trace in both protocols. The two share no id.
import { habitsOf } from "../../outline/clients";
import { SOURCES, TRAITS } from "../../sources/source";
import { isoOf, timeOf } from "../../sources/time";
import type { RunDraft } from "../draft/draft";

const ECHOED = SOURCES.filter((source) => TRAITS[source].mayBeEchoed);

/** The client takes a span's start through a float. */
const ROUNDING_MICROS = 2;

/** Asked again at each change, the sealing included, so the other run may also come second. */
export async function noteEcho({ tx, target: { project }, summary }: RunDraft): Promise<void> {
  if (summary.isEcho || !habitsOf(summary.triage.client).mayEcho) return;
  const start = timeOf(summary.firstStartAt, "A start");
  if (start === undefined) return;
  const listedAt = { gte: isoOf(start - ROUNDING_MICROS), lte: isoOf(start + ROUNDING_MICROS) };
  const where = { project, source: { in: ECHOED }, listedAt, thread: summary.facts.thread?.[0] ?? null };
  if ((await tx.run.count({ where })) > 0) summary.isEcho = true;
}
