import { LoaderCircle } from "lucide-react";
import Link from "next/link";
import type { ReactElement } from "react";
import { Notice } from "@/app/_ui/notice";
import { CutAtEnd } from "@/app/_ui/one-line";
import { Card, Section } from "@/app/_ui/page-header";
import { runPath } from "@/app/_ui/paths";
import { StatusMark } from "@/app/_ui/status-mark";
import type { ConnectionView } from "@/lib/features/connect/connection";
import type { RunView } from "@/lib/reader/run-view";

interface ArrivalProps {
  connection: ConnectionView;
  /** The project's latest run when the page was opened. */
  before: RunView | null;
  /** A key was made on this page, and only its run is waited for. */
  hasKey: boolean;
  error: string | null;
}

function Progress({ connection: { latest, can_read: canRead }, before, hasKey, error }: ArrivalProps): ReactElement {
  if (error !== null) return <Notice tone="warn">{error}</Notice>;
  if (!canRead) return <Notice>You have no level in this project. Grant yourself one to see its runs arrive.</Notice>;
  if (latest === null || latest.id === before?.id) {
    return (
      <Card className="flex items-center gap-2.5 text-muted">
        <LoaderCircle className="size-4 shrink-0 animate-spin text-accent" />
        {hasKey
          ? "Waiting for a run from the new key…"
          : before === null
            ? "Waiting for the first run…"
            : "Waiting for the next run…"}
      </Card>
    );
  }
  return (
    <Card className="flex items-center gap-2.5">
      <span className="shrink-0 font-medium">
        {hasKey || before === null ? "A run has arrived:" : "The project’s newest run:"}
      </span>
      <Link href={runPath(latest)} className="link min-w-0 flex-1 truncate">
        <CutAtEnd>{latest.title ?? latest.agent ?? latest.id}</CutAtEnd>
      </Link>
      <StatusMark status={latest.status} />
    </Card>
  );
}

export function Arrival(props: ArrivalProps): ReactElement {
  return (
    <Section title="3. Run your agent">
      <div role="status">
        <Progress {...props} />
      </div>
    </Section>
  );
}
