import clsx from "clsx";
import {
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleQuestionMark,
  CircleSlash,
  CircleX,
  LoaderCircle,
  type LucideIcon,
} from "lucide-react";
import type { ReactElement } from "react";
import { DOUBT_WORDS, type Doubt } from "@/lib/outline/doubts";
import type { Status } from "@/lib/outline/status";

export const STATUS_LOOKS: Record<Status, { label: string; icon: LucideIcon; className: string }> = {
  running: { label: "Running", icon: LoaderCircle, className: "animate-spin text-accent" },
  waiting: { label: "Waiting", icon: CirclePause, className: "text-warn" },
  stalled: { label: "Stalled", icon: CircleDashed, className: "text-warn" },
  completed: { label: "Completed", icon: CircleCheck, className: "text-good" },
  failed: { label: "Failed", icon: CircleX, className: "text-bad" },
  cancelled: { label: "Cancelled", icon: CircleSlash, className: "text-faint" },
};

interface StatusMarkProps {
  status: Status;
  iconOnly?: boolean;
  doubt?: Doubt;
  /** The doubt is put in words beside it. */
  isExplained?: boolean;
}

/** Each status has a shape of its own, so colour is never its only sign. */
export function StatusMark({ status, iconOnly, doubt, isExplained }: StatusMarkProps): ReactElement {
  const { label, icon, className } = STATUS_LOOKS[status];
  // On a phone the icon is all that a list shows, and a green tick would vouch for the run.
  const Icon = doubt ? CircleQuestionMark : icon;
  return (
    <span
      title={doubt ? `${label}? ${DOUBT_WORDS[doubt].meaning}` : iconOnly ? label : undefined}
      className="relative inline-flex shrink-0 items-center gap-1.5 align-middle"
    >
      <Icon className={clsx("size-4", doubt && status === "completed" ? "text-muted" : className)} />
      <span className={iconOnly ? "sr-only" : undefined}>
        {label}
        {doubt && !isExplained && "?"}
      </span>
      {doubt && !isExplained && <span className="sr-only">{DOUBT_WORDS[doubt].label}</span>}
    </span>
  );
}
