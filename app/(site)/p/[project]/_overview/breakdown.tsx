import type { ReactElement } from "react";
import { plural } from "@/app/_ui/format";
import { Tab, TabList, TabPanel, Tabs } from "@/app/_ui/tabs";
import { reaches } from "@/lib/levels/level";
import type { Overview } from "@/lib/features/overview/view";
import type { ListLink } from "./chart";
import { FigureTable, type FigureRow } from "./figure-table";
import { nameOfPeriod } from "./ranges";

const TABS = {
  model: {
    heading: "Model",
    note: "The figures are of the runs that called the model, but any tokens and cost are of its own calls.",
  },
  agent: { heading: "Agent", note: "A run counts under the agent that began it." },
  tool: {
    heading: "Tool",
    note: "The figures are of the whole runs that called the tool, so a run can count under several.",
  },
  time: { heading: "Time", note: "A run counts in the period in which it began." },
};

type TabName = keyof typeof TABS;

interface BreakdownProps {
  overview: Overview;
  query: URLSearchParams;
  listLink: ListLink;
  onChange: (change: Record<string, string | null>) => void;
}

function restOf({ level }: Overview, more: number | undefined): string {
  const unnamed = reaches(level, "bodies") ? "Unnamed" : "Unnamed or hidden";
  return more === undefined ? unnamed : `${unnamed}, and ${plural(more, "rarer name")}`;
}

function rowsOf(overview: Overview, tab: TabName): FigureRow[] {
  // These rows are of the whole project, whatever the charts are narrowed to.
  const whole = { model: undefined, agent: undefined, tool: undefined };
  if (tab !== "time") {
    return overview[tab].map(({ name, more_names: more, ...row }) =>
      name === null
        ? { ...row, name: restOf(overview, more), filters: null }
        : { ...row, name, filters: { ...whole, [tab]: name } },
    );
  }
  return overview.series
    .filter(({ runs }) => runs > 0)
    .reverse()
    .map((point) => ({ ...point, name: nameOfPeriod(point), filters: { since: point.since, until: point.until } }));
}

export function Breakdown({ overview, query, listLink, onChange }: BreakdownProps): ReactElement {
  const tabs = Object.keys(TABS) as TabName[];
  const tab = tabs.find((name) => name === query.get("tab")) ?? "model";
  const rows = rowsOf(overview, tab);
  return (
    <Tabs value={tab} onValueChange={(name) => onChange({ tab: name })}>
      <TabList aria-label="Breakdown" className="px-1.5">
        {tabs.map((name) => (
          <Tab key={name} value={name}>
            By {name}
          </Tab>
        ))}
      </TabList>
      <TabPanel value={tab} className="flex flex-col gap-2 pt-4">
        {rows.length === 0 ? (
          <p className="py-6 text-center text-muted">
            No run in this period {tab === "time" ? "matches" : `names any ${tab}`}.
          </p>
        ) : (
          <>
            <FigureTable
              heading={TABS[tab].heading}
              rows={rows}
              hasUsage={reaches(overview.level, "usage")}
              listLink={listLink}
              charted={query.get("by") === tab ? query.get("name") : null}
              onChart={tab === "time" ? undefined : (name) => onChange({ by: name && tab, name })}
            />
            <p className="text-xs text-faint">{TABS[tab].note} Percentiles are within 5%.</p>
          </>
        )}
      </TabPanel>
    </Tabs>
  );
}
