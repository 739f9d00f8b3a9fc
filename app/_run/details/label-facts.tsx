import Link from "next/link";
import type { ReactElement } from "react";
import { labelPath, threadName } from "@/app/_ui/label-link";
import { threadPath, userPath } from "@/app/_ui/paths";
import type { RunDetail } from "@/lib/reader/run-view";
import type { Fact } from "./facts";

/** The keys of an event's data that `labelFacts` shows. */
export const LABEL_KEYS = ["user", "thread_id", "release", "environment", "tags"];

function linked(href: string, words: string): ReactElement {
  return (
    <Link key={href} href={href} prefetch={false} className="link mr-2">
      {words}
    </Link>
  );
}

/** Each leads to the other runs that have it. */
export function labelFacts(run: RunDetail): Fact[] {
  const { project, user, thread, release, environment, tags = [], open_metadata = {} } = run;
  const metadata = Object.entries(open_metadata).map(([key, value]) =>
    linked(labelPath(run, "metadata", `${key}=${value}`), `${key}: ${value}`),
  );
  return [
    ["End user", user && linked(userPath(project, user), user)],
    ["Thread", thread && linked(threadPath(project, thread), threadName(thread, run.thread_id))],
    ["Release", release && linked(labelPath(run, "release", release), release)],
    ["Environment", environment && linked(labelPath(run, "environment", environment), environment)],
    ["Tags", tags.length > 0 && tags.map((tag) => linked(labelPath(run, "tag", tag), tag))],
    ["Metadata", metadata.length > 0 && metadata],
  ];
}
