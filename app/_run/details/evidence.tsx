import type { ReactElement } from "react";
import { Time } from "@/app/_ui/time";
import type { RunDetail } from "@/lib/reader/run-view";
import { sendsLines } from "@/lib/sources/source";
import { Block } from "../content/block";

const MOST_PROBLEMS = 50;

export function ProblemList({ problems, run }: { problems: RunDetail["problems"]; run: RunDetail }): ReactElement {
  return (
    <div className="w-full text-xs">
      <ul aria-label="Problems" className="divide-y rounded-lg border bg-sunken">
        {problems.slice(0, MOST_PROBLEMS).map(({ code, part, line, message }, index) => (
          <li key={index} className="flex flex-wrap gap-x-3 gap-y-0.5 px-3 py-2 wrap-anywhere">
            <code className="font-mono font-medium text-bad">{code}</code>
            {run.parts > 1 && <span className="text-faint">part {part}</span>}
            <span className="text-muted">{message ?? (line !== undefined && `line ${line}`)}</span>
          </li>
        ))}
      </ul>
      {problems.length > MOST_PROBLEMS && (
        <p className="mt-2 text-faint">And {problems.length - MOST_PROBLEMS} more.</p>
      )}
      {run.level !== "bodies" && (
        <p className="mt-2 text-faint">
          The messages can quote content, so the {run.level} level shows only their codes.
        </p>
      )}
    </div>
  );
}

export function whyOpen({ source }: RunDetail): string {
  return sendsLines(source)
    ? "Not verified: its folder has no manifest.json yet. provrun writes that last, so the run is still going, was killed, or was only partly copied. If a whole copy exists, import it to complete the run."
    : "The log is still open. It is sealed and checked once the run has ended.";
}

export function Evidence({ run }: { run: RunDetail }): ReactElement {
  const seal = run.seals.at(-1);
  return (
    <Block title="Evidence">
      <div className="flex flex-col gap-2 text-xs leading-5 text-muted">
        {run.evidence === "open" && <p>{whyOpen(run)}</p>}
        {run.evidence === "broken" && <ProblemList problems={run.problems} run={run} />}
        {run.evidence === "sealed" && (
          <p>
            The chain of events and every payload match their hashes
            {run.parts > 1 && `, in each of its ${run.parts} parts`}.{" "}
            {seal && (
              <>
                This site signed them on <Time at={seal.sealed_at} />.
              </>
            )}
          </p>
        )}
        {run.output_problems.length > 0 && (
          <>
            <p className="font-medium text-warn">Some output files differ from the record.</p>
            <ProblemList problems={run.output_problems} run={run} />
          </>
        )}
      </div>
    </Block>
  );
}
