"use client";

import { EyeOff } from "lucide-react";
import Link from "next/link";
import { useState, type ReactElement, type ReactNode } from "react";
import { ConversationPreview } from "@/app/_access/conversation-preview";
import { LoadFailed } from "@/app/_ui/load-failed";
import { LoadingLines } from "@/app/_run/content/absent";
import { api } from "@/app/_ui/api";
import { Select } from "@/app/_ui/field";
import { formatCompact, formatDuration, plural } from "@/app/_ui/format";
import { LEVEL_WORDS } from "@/app/_ui/level-badge";
import { withoutMarks } from "@/app/_ui/markdown-text";
import { CutAtEnd } from "@/app/_ui/one-line";
import { Section } from "@/app/_ui/page-header";
import { runApiPath, runPath, withQuery } from "@/app/_ui/paths";
import { runCostWords, durationOf, titleOf } from "@/app/_ui/run-words";
import { StatusMark } from "@/app/_ui/status-mark";
import { Tab, TabList, TabPanel, Tabs } from "@/app/_ui/tabs";
import { useLoaded } from "@/app/_ui/use-loaded";
import { LEVELS, reaches, type Level } from "@/lib/levels/level";
import type { RunDetail, RunPage } from "@/lib/reader/run-view";

const RECENT_RUNS = 10;
const NONE = <span className="text-faint">None</span>;

const AUDIENCES: Record<Level, string> = { names: "support", usage: "finance", bodies: "engineers" };

function listed(values: readonly string[] | undefined): string | null | undefined {
  return values && (values.join(", ") || null);
}

/** Undefined is a fact that the level hides, and null one that the run lacks. */
function factsOf(run: RunDetail): [string, ReactNode][] {
  const tokens =
    typeof run.input_tokens === "number" &&
    `${formatCompact(run.input_tokens)} in, ${formatCompact(run.output_tokens)} out`;
  const gone = run.stored && (run.bodies_erased_at ? "Erased" : "Not stored");
  const inFull = gone ?? (run.level === "bodies" ? "Shown in full" : undefined);
  const metadata = run.open_metadata && Object.entries(run.open_metadata).map((pair) => pair.join(": "));
  return [
    ["Steps", `${plural(run.steps, "step")} in ${formatDuration(durationOf(run, null))}`],
    ["Models and tools", listed([...run.models, ...run.tools])],
    ["Tokens", run.input_tokens === undefined ? undefined : tokens || null],
    ["Cost", typeof run.cost_usd === "number" ? runCostWords(run) : run.cost_usd],
    ["End user", run.user],
    ["Release", run.release],
    ["Environment", run.environment],
    ["Tags", listed(run.tags)],
    ["Metadata", listed(metadata) ?? (gone && run.level === "bodies" ? "Only opened keys were kept" : inFull)],
    ["Answer", gone ?? (run.answer && withoutMarks(run.answer.slice(0, 300)))],
    ["Prompts and tool data", inFull],
  ];
}

function RunAtLevel({ run, level }: { run: { project: string; id: string }; level: Level }): ReactElement {
  const path = withQuery(runApiPath(run), { level });
  const { value, loading, error, retry } = useLoaded(path, (signal) => api<RunDetail>("GET", path, undefined, signal));
  if (error) return <LoadFailed error={error} retry={retry} />;
  if (loading || value === undefined) return <LoadingLines />;
  return (
    <>
      <div className="mb-3 flex items-center gap-2">
        <StatusMark status={value.status} iconOnly />
        <p className="truncate text-base font-medium">
          <CutAtEnd>{titleOf(value)}</CutAtEnd>
        </p>
        <Link href={runPath(run, { level })} prefetch={false} className="link ml-auto shrink-0 text-xs">
          Open at {level}
        </Link>
      </div>
      <dl className="grid grid-cols-[7rem_minmax(0,1fr)] gap-x-4 gap-y-1.5 sm:grid-cols-[9rem_minmax(0,1fr)]">
        {factsOf(value).map(([name, fact]) => (
          <div key={name} className="contents">
            <dt className="text-muted">{name}</dt>
            <dd className="line-clamp-3 wrap-anywhere">
              {fact === undefined ? (
                <span className="flex items-center gap-1.5 text-faint">
                  <EyeOff className="size-3.5" /> Hidden
                </span>
              ) : (
                (fact ?? NONE)
              )}
            </dd>
          </div>
        ))}
      </dl>
    </>
  );
}

function Audiences({ run, own }: { run: { project: string; id: string }; own: Level }): ReactElement {
  return (
    <Tabs defaultValue="names" className="rounded-lg border bg-surface shadow-control">
      <TabList aria-label="Audience" className="px-4">
        {LEVELS.filter((level) => reaches(own, level)).map((level) => (
          <Tab key={level} value={level}>
            {LEVEL_WORDS[level].label}{" "}
            <span className="font-normal text-faint max-sm:hidden">for {AUDIENCES[level]}</span>
          </Tab>
        ))}
        {own === "bodies" && (
          <Tab value="conversation">
            Conversation <span className="font-normal text-faint max-sm:hidden">for a customer</span>
          </Tab>
        )}
      </TabList>
      {LEVELS.map((level) => (
        <TabPanel key={level} value={level} className="min-h-80 p-4">
          <RunAtLevel run={run} level={level} />
        </TabPanel>
      ))}
      <TabPanel value="conversation" tabIndex={-1}>
        <ConversationPreview run={run} className="h-80 p-4" />
      </TabPanel>
    </Tabs>
  );
}

function Preview({ project, level }: { project: string; level: Level }): ReactElement {
  const path = withQuery("/api/runs", { project, limit: RECENT_RUNS });
  const { value, error, retry } = useLoaded(path, (signal) => api<RunPage>("GET", path, undefined, signal));
  const [chosen, choose] = useState<string>();
  const runs = value?.runs ?? [];
  const run = runs.find(({ id }) => id === chosen) ?? runs.find(({ status }) => status === "completed") ?? runs[0];
  const picker = runs.length > 1 && (
    <Select
      compact
      aria-label="Run to preview"
      className="w-64"
      value={run?.id}
      onChange={({ target }) => choose(target.value)}
    >
      {runs.map((one) => (
        <option key={one.id} value={one.id}>
          {one.title || [one.agent, one.id.slice(0, 13)].filter(Boolean).join(" ")}
        </option>
      ))}
    </Select>
  );
  return (
    <Section
      title="Preview"
      description={`A real run, as each audience gets it${level === "bodies" ? "" : ", up to your own level"}.`}
      actions={picker}
    >
      {error && <LoadFailed error={error} retry={retry} />}
      {run ? (
        <Audiences run={run} own={level} />
      ) : value ? (
        <Absent>The preview shows once this project has a run.</Absent>
      ) : (
        !error && <LoadingLines />
      )}
    </Section>
  );
}

function Absent({ children }: { children: string }): ReactElement {
  return <p className="rounded-lg border border-dashed px-4 py-6 text-center text-muted">{children}</p>;
}

export function AudiencePreview({ project, level }: { project: string; level: Level | null }): ReactElement {
  if (level !== null) return <Preview project={project} level={level} />;
  return (
    <Section title="Preview">
      <Absent>You have no level in this project, so none of its runs can be shown to you.</Absent>
    </Section>
  );
}
