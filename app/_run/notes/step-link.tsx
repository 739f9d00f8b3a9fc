import type { ReactElement } from "react";
import { CutAtEnd } from "@/app/_ui/one-line";
import { StepIcon } from "../kinds";
import { nameOf, useScene } from "../scene";
import { useAnnotations } from "./use-annotations";

/** The step that a note or a score is on. */
export function StepLink({ id: named }: { id: string }): ReactElement {
  const scene = useScene();
  const id = useAnnotations()?.idsByHash.get(named) ?? named;
  const step = scene.whole.nodes.find((node) => node.step.id === id)?.step;
  if (step === undefined) return <span className="text-xs text-faint">On a step that is not in this run</span>;
  return (
    <button
      type="button"
      onClick={() => scene.choose(id)}
      className="flex max-w-full min-w-0 items-center gap-1.5 rounded text-xs text-muted hover:text-accent"
    >
      <StepIcon kind={step.kind} state="ended" />
      <span className="truncate">
        <CutAtEnd>{nameOf(step, scene)}</CutAtEnd>
      </span>
    </button>
  );
}
