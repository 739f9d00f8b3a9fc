import { GitCompareArrows, X } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactElement } from "react";
import { Button, IconButton } from "@/app/_ui/button";
import { withQuery } from "@/app/_ui/paths";
import { useKeys } from "@/app/_ui/use-keys";

/** `chosen` holds one or two runs, each as project/id. */
export function CompareBar({
  chosen: [left, right],
  onClear,
}: {
  chosen: readonly string[];
  onClear: () => void;
}): ReactElement {
  const router = useRouter();
  const compare = right === undefined ? undefined : () => router.push(withQuery("/compare", { left, right }));
  useKeys({ c: compare, Escape: onClear });
  return (
    <div className="floating absolute bottom-4 left-1/2 flex -translate-x-1/2 items-center gap-2 py-1.5 pr-1.5 pl-3 whitespace-nowrap">
      <span role="status" className="mr-2">
        {compare ? "Two runs chosen" : "Choose a second run"}
      </span>
      <Button size="sm" variant="primary" icon={GitCompareArrows} disabled={!compare} onClick={compare}>
        Compare
      </Button>
      <IconButton icon={X} label="Choose none" onClick={onClear} />
    </div>
  );
}
