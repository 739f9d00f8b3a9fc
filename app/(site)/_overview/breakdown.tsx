import { useSearchParams } from "next/navigation";
import { useId, type ReactElement } from "react";
import { Button } from "@/app/_ui/button";
import { Input } from "@/app/_ui/field";
import { Notice } from "@/app/_ui/notice";
import { withQuery } from "@/app/_ui/paths";
import { changeQuery } from "@/app/_ui/query";
import { Tab, TabList, TabPanel, Tabs } from "@/app/_ui/tabs";
import { useRead } from "@/app/_ui/use-read";
import { useFollowingInput } from "@/app/_ui/use-following-input";
import type { Overview } from "@/lib/features/overview/view";
import { reaches } from "@/lib/levels/level";
import type { HiddenFilters } from "@/lib/reader/filter/hidden";
import { ByLabel } from "./by-label";
import { tableIn } from "./choices";
import { FigureTable } from "./figure-table";
import type { Selection } from "./selection";
import { nameOfPeriod } from "./steps";
import { SummedGraph } from "./summed-graph";
import { TableNote } from "./table-note";

const WHOLE_RUNS = "The figures are of whole runs.";

const LABELS = {
  model: { heading: "Model", note: "The figures are of the model’s own calls." },
  agent: { heading: "Agent", note: "A run counts under the agent that began it." },
  tool: { heading: "Tool", note: "The figures are of the tool’s own calls." },
  project: { heading: "Project", note: WHOLE_RUNS },
  release: { heading: "Release", note: WHOLE_RUNS },
  environment: { heading: "Environment", note: WHOLE_RUNS },
  user: { heading: "End user", note: WHOLE_RUNS },
  metadata: { heading: "Metadata", note: WHOLE_RUNS },
  score: { heading: "Score", note: "A run with several counts under its lowest, and an erased label under None." },
};

type Label = keyof typeof LABELS;

/** Metadata and scores have names of their own, one of which must be chosen. */
function ByKey({ selection, label }: { selection: Selection; label: "metadata" | "score" }): ReactElement {
  const list = useId();
  const { project } = selection.filter;
  const offered = useRead<{ values: string[] }>(withQuery("/api/runs/values", { field: label, project })).value?.values;
  const keys = [...new Set(offered?.map((value) => value.split("=")[0] ?? ""))];
  const key = tableIn(useSearchParams()).key ?? keys[0];
  const words = label === "score" ? "Score’s name" : "Metadata key";
  const input = useFollowingInput(key ?? "");
  return (
    <>
      <form
        action={(form) => changeQuery({ key: String(form.get("key")).trim() || null })}
        className="flex items-center gap-2"
      >
        <Input
          ref={input}
          name="key"
          list={list}
          defaultValue={key}
          aria-label={words}
          placeholder={words}
          maxLength={290}
          autoComplete="off"
          className="w-56"
        />
        <datalist id={list}>
          {keys.map((each) => (
            <option key={each}>{each}</option>
          ))}
        </datalist>
        <Button type="submit">Break down</Button>
      </form>
      {label === "metadata" && key?.includes("=") ? (
        <Notice>Type the key alone, without “=” and a value.</Notice>
      ) : (
        key && <ByLabel selection={selection} by={`${label}.${key}`} heading={key} note={LABELS[label].note} />
      )}
    </>
  );
}

function ByTime({ overview, selection }: { overview: Overview; selection: Selection }): ReactElement {
  const rows = overview.series
    .filter(({ runs }) => runs > 0)
    .reverse()
    .map((point) => ({ ...point, name: nameOfPeriod(point), filters: { since: point.since, until: point.until } }));
  return (
    <>
      <FigureTable
        heading="Time"
        rows={rows}
        of="runs"
        hasSpend={reaches(overview.level, "usage")}
        selection={selection}
      />
      <TableNote selection={selection} by="time">
        A run counts in the period in which it began.
      </TableNote>
    </>
  );
}

export function Breakdown({
  overview,
  selection,
  hidden,
}: {
  overview: Overview;
  selection: Selection;
  hidden: HiddenFilters;
}): ReactElement {
  const labels = (Object.keys(LABELS) as Label[]).filter((label) =>
    label === "project" ? overview.projects.length > 1 : !hidden[label]?.isEverywhere,
  );
  const asked = tableIn(useSearchParams()).tab;
  const tab = [...labels, "time" as const, "graph" as const].find((name) => name === asked) ?? "model";
  function panel(): ReactElement {
    if (tab === "time") return <ByTime overview={overview} selection={selection} />;
    if (tab === "graph") return <SummedGraph selection={selection} />;
    if (tab === "metadata" || tab === "score") return <ByKey key={tab} selection={selection} label={tab} />;
    return <ByLabel selection={selection} by={tab} {...LABELS[tab]} />;
  }
  return (
    // Arrows only move the focus, since each choice is an entry in the history and may start a scan.
    <Tabs value={tab} activationMode="manual" onValueChange={(name) => changeQuery({ tab: name, key: null })}>
      <TabList aria-label="Breakdown" className="px-1.5">
        {labels.map((label) => (
          <Tab key={label} value={label}>
            By {LABELS[label].heading.toLowerCase()}
          </Tab>
        ))}
        <Tab value="time">By time</Tab>
        <Tab value="graph">Graph</Tab>
      </TabList>
      <TabPanel value={tab} className="flex min-h-64 flex-col gap-2 pt-4">
        {panel()}
      </TabPanel>
    </Tabs>
  );
}
