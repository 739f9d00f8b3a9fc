import { ChartNoAxesGantt, Info, MessagesSquare, Workflow } from "lucide-react";
import { useEffect, useRef, useState, type ReactElement, type ReactNode } from "react";
import { Tab, TabList, TabPanel, Tabs } from "@/app/_ui/tabs";
import { useKeys } from "@/app/_ui/use-keys";
import { useIsPhone } from "@/app/_ui/use-media";
import { RunSummary } from "./details/run-summary";
import { StepDetails } from "./details/step-details";
import { FailureStrip } from "./failure-strip";
import { RunGraph } from "./run-graph";
import { useScene } from "./scene";
import { Split } from "./split";
import { Timeline } from "./timeline/timeline";
import { TimelineTools } from "./timeline/timeline-tools";
import { Transcript } from "./transcript/transcript";

const PANEL = "min-h-0 flex-1";

function Views({ view, phone }: { view: string; phone: boolean }): ReactElement {
  const { setAddress } = useScene();
  return (
    <Tabs value={view} onValueChange={(next) => setAddress({ view: next })} className="@container flex h-full flex-col">
      <div className="flex flex-wrap items-center gap-x-4 px-4 shadow-[inset_0_-1px_var(--color-line)]">
        <TabList
          aria-label="View"
          className="*:h-10 md:-mx-1.5 md:px-1.5 max-md:-mx-4 max-md:grow max-md:px-4 [&_svg]:size-3.5 max-sm:[&_svg]:hidden"
        >
          <Tab value="timeline">
            <ChartNoAxesGantt /> Timeline
          </Tab>
          <Tab value="transcript">
            <MessagesSquare /> Transcript
          </Tab>
          <Tab value="graph">
            <Workflow /> Graph
          </Tab>
          {phone && (
            <Tab value="summary">
              <Info /> Summary
            </Tab>
          )}
        </TabList>
        {view === "timeline" && <TimelineTools />}
      </div>
      <TabPanel value="timeline" tabIndex={-1} className={PANEL}>
        <Timeline />
      </TabPanel>
      <TabPanel value="transcript" tabIndex={-1} className={PANEL}>
        <Transcript />
      </TabPanel>
      <TabPanel value="graph" tabIndex={-1} className={PANEL}>
        <RunGraph />
      </TabPanel>
      {phone && (
        <TabPanel value="summary" tabIndex={-1} className={PANEL}>
          <RunSummary />
        </TabPanel>
      )}
    </Tabs>
  );
}

function TranscriptBeside(): ReactElement {
  return (
    <div className="flex h-full flex-col">
      <h2 className="flex h-10 shrink-0 items-center border-b px-4 font-medium">Transcript so far</h2>
      <div className={PANEL}>
        <Transcript />
      </div>
    </div>
  );
}

/** What it covers is inert, so it takes the focus, and gives that back when it goes. */
function Cover({ children }: { children: ReactNode }): ReactElement {
  const box = useRef<HTMLDivElement>(null);
  const [opener] = useState(() => document.activeElement);
  useEffect(() => {
    box.current?.querySelector<HTMLElement>("[role=tabpanel]")?.focus({ preventScroll: true });
    return () => {
      if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    };
  }, [opener]);
  return (
    <div ref={box} data-reading-pane className="absolute inset-0 z-10 bg-surface">
      {children}
    </div>
  );
}

/** The view on the left and the chosen step on the right. A phone has room for one of them. */
export function Panes({ opensOnStep, compact = false }: { opensOnStep: boolean; compact?: boolean }): ReactElement {
  const { source, address, setAddress, chosen, choose, moment } = useScene();
  const phone = useIsPhone() || compact;
  const views = ["timeline", "transcript", "graph", ...(phone ? ["summary"] : [])];
  const view =
    views.find((each) => each === address.view) ??
    (phone && source.share !== undefined && (!compact || source.level === "bodies") ? "transcript" : "timeline");
  useKeys({
    1: () => setAddress({ view: "timeline" }),
    2: () => setAddress({ view: "transcript" }),
    3: () => setAddress({ view: "graph" }),
    Escape: () => choose(null),
  });

  if (phone) {
    const covered = chosen !== null && opensOnStep;
    return (
      <div className="relative min-h-0 flex-1">
        <div inert={covered} className="flex h-full flex-col">
          <div className={PANEL}>
            <Views view={view} phone />
          </div>
          {chosen !== null && !covered && view === "timeline" && <FailureStrip node={chosen} />}
        </div>
        {covered && (
          <Cover>
            <StepDetails node={chosen} />
          </Cover>
        )}
      </div>
    );
  }

  const isPlayingBeside = moment !== null && view !== "transcript";
  const details =
    !chosen && isPlayingBeside ? (
      <TranscriptBeside />
    ) : (
      <div data-reading-pane className="h-full">
        {chosen ? <StepDetails node={chosen} /> : <RunSummary />}
      </div>
    );
  return <Split left={<Views view={view} phone={false} />} right={details} />;
}
