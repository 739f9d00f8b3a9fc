import type { ReactElement } from "react";
import type { Comparison } from "@/lib/reader/step-view";
import { TextDiff } from "./text-diff";

/** The runs' own answers and errors, where they differ. */
export function Outcomes({ comparison }: { comparison: Comparison }): ReactElement | null {
  const { left, right, run_differences: differences } = comparison;
  const keys = differences.filter((key) => key !== "status");
  if (keys.length === 0) return null;
  return (
    <section
      aria-label="Outcomes"
      tabIndex={0}
      className="flex max-h-44 shrink-0 flex-col gap-3 overflow-y-auto border-b px-4 py-3 -outline-offset-2"
    >
      {keys.map((key) => (
        <TextDiff key={key} title={`Run's ${key}`} left={left[key] ?? null} right={right[key] ?? null} />
      ))}
    </section>
  );
}
