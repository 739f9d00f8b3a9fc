import { ChevronRight } from "lucide-react";
import type { ReactElement } from "react";
import { CutAtEnd } from "@/app/_ui/one-line";
import { wholeCharacters } from "@/lib/outline/tree/playback";
import type { TreeNode } from "@/lib/outline/tree/tree";
import { nameOf, useScene } from "./scene";

const LONGEST_ERROR = 200;

/** A phone has no room for the details beside the tree, so this says where a failure began and leads to them. */
export function FailureStrip({ node: { step } }: { node: TreeNode }): ReactElement {
  const scene = useScene();
  const [error = ""] = wholeCharacters(step.error?.slice(0, LONGEST_ERROR) ?? "").split("\n");
  return (
    <button
      type="button"
      onClick={() => scene.choose(step.id)}
      className="flex shrink-0 items-center gap-2 border-t bg-bad-soft px-4 py-2 text-left text-bad -outline-offset-2"
    >
      <span className="min-w-0 flex-1">
        <span className="block truncate font-medium">
          <CutAtEnd>{`The failure began in ${nameOf(step, scene)}`}</CutAtEnd>
        </span>
        <span className="line-clamp-2 text-xs wrap-anywhere text-ink">{error}</span>
      </span>
      <ChevronRight className="size-4 shrink-0" />
    </button>
  );
}
