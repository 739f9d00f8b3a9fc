import { ShieldX } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { Button } from "@/app/_ui/button";
import { EmptyState } from "@/app/_ui/empty-state";
import type { RunDetail } from "@/lib/reader/run-view";
import type { RunSource } from "./data/source";
import { ProblemList } from "./details/evidence";
import { RunHeader } from "./header/run-header";

interface BrokenRunProps {
  run: RunDetail;
  source: RunSource;
  actions: ReactNode;
  onOpen: () => void;
}

export function BrokenRun({ run, source, actions, onOpen }: BrokenRunProps): ReactElement {
  return (
    <>
      <RunHeader run={run} shared={source.share !== undefined} actions={actions} />
      <div className="mx-auto flex max-w-2xl flex-col items-center gap-5 px-4 pb-10">
        <div className="-mb-12">
          <EmptyState icon={ShieldX} title="This run does not verify">
            Its evidence is incomplete, or was changed after it was written. What it shows may not be what happened.
          </EmptyState>
        </div>
        <ProblemList problems={run.problems} run={run} />
        <Button onClick={onOpen}>Open the events anyway</Button>
      </div>
    </>
  );
}
