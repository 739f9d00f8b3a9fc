import { EyeOff } from "lucide-react";
import type { ReactElement } from "react";
import { AskButton } from "@/app/_access/requests/ask";
import { Notice } from "@/app/_ui/notice";
import { Skeleton } from "@/app/_ui/page-header";
import type { Level } from "@/lib/levels/level";

/** Says in words what the level leaves out. `what` is a plural that begins a sentence. */
export function Withheld({ level, what }: { level: Level; what: string }): ReactElement {
  return (
    <Notice icon={EyeOff} action={<AskButton />}>
      {what} are hidden at the <strong className="font-medium">{level}</strong> level
      {level === "names" && ", and so are tokens and cost"}.
    </Notice>
  );
}

export function LoadingLines(): ReactElement {
  return (
    <div role="status" aria-label="Loading" className="appear-late flex flex-col gap-2.5 py-2">
      <Skeleton className="h-3 w-1/4" />
      <Skeleton className="h-3 w-11/12" />
      <Skeleton className="h-3 w-2/3" />
    </div>
  );
}
