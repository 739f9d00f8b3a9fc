import { Flag as FlagIcon } from "lucide-react";
import Link from "next/link";
import type { ReactElement } from "react";
import { FLAG_WORDS } from "@/lib/outline/triage/flags";
import type { RunView } from "@/lib/reader/run-view";
import { Badge } from "./badge";
import { runPath } from "./paths";

interface FlagBadgesProps {
  run: Pick<RunView, "project" | "id" | "flags" | "flag_steps">;
  /** On the run's own page, which opens the step in place. */
  onChoose?: (step: string) => void;
}

const CONTROL = "relative z-1 flex shrink-0 rounded hover:brightness-95";

/** Each of a run's flags, leading to its step. */
export function FlagBadges({ run, onChoose }: FlagBadgesProps): ReactElement[] {
  return run.flags.map((flag) => {
    const step = run.flag_steps[flag] ?? null;
    const badge = (
      <Badge key={flag} tone="warn" title={FLAG_WORDS[flag].meaning}>
        <FlagIcon />
        {FLAG_WORDS[flag].label}
      </Badge>
    );
    if (onChoose === undefined) {
      return (
        <Link key={flag} href={runPath(run, { step })} prefetch={false} className={CONTROL}>
          {badge}
        </Link>
      );
    }
    if (step === null) return badge;
    return (
      <button key={flag} type="button" onClick={() => onChoose(step)} className={CONTROL}>
        {badge}
      </button>
    );
  });
}
