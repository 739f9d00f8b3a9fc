import { Eraser } from "lucide-react";
import type { ReactElement } from "react";
import { Notice } from "@/app/_ui/notice";
import { Time } from "@/app/_ui/time";
import type { RunView } from "@/lib/reader/run-view";

/** For a run that has `stored`. `what` is a plural that begins a sentence. */
export function Gone({ run, what }: { run: RunView; what: string }): ReactElement {
  return (
    <Notice icon={Eraser}>
      {what}{" "}
      {run.bodies_erased_at === undefined
        ? `were not stored, since the project kept only ${run.stored}`
        : "were erased"}
      .
    </Notice>
  );
}

/** Across the top of an erased run's page. */
export function ErasedBand({ run }: { run: RunView }): ReactElement | null {
  if (run.bodies_erased_at === undefined) return null;
  return (
    <Notice icon={Eraser} className="rounded-none border-b px-4!">
      <strong className="font-medium">Bodies erased</strong> on <Time at={run.bodies_erased_at} />. Its steps and their
      figures remain.
    </Notice>
  );
}
