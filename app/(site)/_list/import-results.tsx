import Link from "next/link";
import type { ReactElement, ReactNode } from "react";
import { Badge, type Tone } from "@/app/_ui/badge";
import { runPath } from "@/app/_ui/paths";
import type { AddedRun } from "@/lib/features/transfer/summary";
import type { FileResult } from "./use-import";

const PARTLY_READ: [string, Tone] = ["Not all read", "warn"];

function markOf({ result, evidence, detail, partly_read }: AddedRun): [string, Tone] {
  if (result === "refused") return ["Refused", "bad"];
  if (evidence === "broken") return ["Does not verify", "bad"];
  if (partly_read) return PARTLY_READ;
  if (evidence === "open") return ["Not sealed yet", "warn"];
  if (result === "unchanged") return ["Already stored", "neutral"];
  return detail === undefined ? ["Imported", "good"] : ["Outputs differ", "warn"];
}

function Row({ mark, note, children }: { mark: [string, Tone]; note?: string; children: ReactNode }): ReactElement {
  return (
    <li className="grid grid-cols-[minmax(0,1fr)_auto] items-start gap-x-3 gap-y-1 px-3 py-2">
      <span className="wrap-anywhere">{children}</span>
      <Badge tone={mark[1]}>{mark[0]}</Badge>
      {note !== undefined && <p className="col-span-2 text-xs wrap-anywhere text-muted">{note}</p>}
    </li>
  );
}

function RunRow({ run, project }: { run: AddedRun; project: string }): ReactElement {
  const { id, result, detail } = run;
  const note = detail && result !== "refused" ? `In this copy: ${detail}.` : detail;
  return (
    <Row mark={markOf(run)} note={note}>
      {result === "refused" ? (
        id
      ) : (
        <Link
          href={runPath({ project, id })}
          prefetch={false}
          className="text-accent underline-offset-2 hover:underline"
        >
          {id}
        </Link>
      )}
    </Row>
  );
}

const isSound = (run: AddedRun): boolean => run.evidence === "sealed" && run.detail === undefined;

/** Each run of each file. Those that need a look come first in their file. */
export function ImportResults({ results }: { results: readonly FileResult[] }): ReactElement {
  return (
    <div role="log" aria-label="Results" className="flex flex-col gap-3 not-empty:mt-4">
      {results.map(({ name, project, runs, files = [], error }, index) => (
        <ul key={index} aria-label={name} className="divide-y overflow-hidden rounded-lg border">
          {error === undefined ? (
            <li className="bg-sunken px-3 py-1.5 text-xs font-medium wrap-anywhere text-muted">{name}</li>
          ) : (
            <Row mark={["Not imported", "bad"]} note={error}>
              {name}
            </Row>
          )}
          {files.map((file, at) => (
            <Row key={at} mark={file.partly_read ? PARTLY_READ : ["Not read", "bad"]} note={file.reason}>
              {file.name}
            </Row>
          ))}
          {runs
            .toSorted((left, right) => Number(isSound(left)) - Number(isSound(right)))
            .map((run) => (
              <RunRow key={run.id} run={run} project={project} />
            ))}
        </ul>
      ))}
    </div>
  );
}
