import { ChartNoAxesGantt, Info, MessagesSquare } from "lucide-react";
import type { ReactElement } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";
import { Tab, TabList, TabPanel, Tabs } from "@/app/_ui/tabs";
import { useKeys } from "@/app/_ui/use-keys";
import { useIsPhone } from "@/app/_ui/use-media";
import { RunSummary } from "./details/run-summary";
import { StepDetails } from "./details/step-details";
import { useScene } from "./scene";
import { Timeline } from "./timeline/timeline";
import { TimelineTools } from "./timeline/timeline-tools";
import { Transcript } from "./transcript/transcript";

const PANEL = "min-h-0 flex-1";

function Views({ view, phone }: { view: string; phone: boolean }): ReactElement {
  const { setAddress } = useScene();
  return (
    <Tabs value={view} onValueChange={(next) => setAddress({ view: next })} className="@container flex h-full flex-col">
      <div className="flex flex-wrap items-center gap-x-4 px-4 shadow-[inset_0_-1px_var(--color-line)]">
        <TabList aria-label="View" className="*:h-10 max-md:-mx-4 max-md:grow max-md:px-4 [&_svg]:size-3.5">
          <Tab value="timeline">
            <ChartNoAxesGantt /> Timeline
          </Tab>
          <Tab value="transcript">
            <MessagesSquare /> Transcript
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
      {phone && (
        <TabPanel value="summary" tabIndex={-1} className={PANEL}>
          <RunSummary />
        </TabPanel>
      )}
    </Tabs>
  );
}

/** The view on the left and the chosen step on the right. A phone has room for one of them. */
export function Panes({ opensOnStep }: { opensOnStep: boolean }): ReactElement {
  const { source, address, setAddress, chosen, choose, moment } = useScene();
  const phone = useIsPhone();
  const views = phone ? ["timeline", "transcript", "summary"] : ["timeline", "transcript"];
  const view =
    views.find((each) => each === address.view) ?? (phone && source.share !== undefined ? "transcript" : "timeline");
  useKeys({
    1: () => setAddress({ view: "timeline" }),
    2: () => setAddress({ view: "transcript" }),
    Escape: () => choose(null),
  });

  if (phone) {
    const covered = chosen !== null && opensOnStep;
    return (
      <div className="relative min-h-0 flex-1">
        <div inert={covered} className="h-full">
          <Views view={view} phone />
        </div>
        {covered && (
          <div className="absolute inset-0 z-10 bg-surface">
            <StepDetails node={chosen} />
          </div>
        )}
      </div>
    );
  }

  const isPlayingBeside = moment !== null && view === "timeline";
  return (
    // The server draws this for a phone too, since it does not know the width.
    <Group className="min-h-0 flex-1 max-md:[&>#details]:hidden! max-md:[&>#view]:basis-full!">
      <Panel id="view" defaultSize="60%" minSize="25%">
        <Views view={view} phone={false} />
      </Panel>
      <Separator
        aria-label="Resize the details"
        className="w-px bg-line outline-none hover:bg-accent focus-visible:bg-accent focus-visible:ring-1 focus-visible:ring-accent max-md:hidden"
      />
      <Panel id="details" defaultSize="40%" minSize="22%">
        {chosen ? <StepDetails node={chosen} /> : isPlayingBeside ? <Transcript /> : <RunSummary />}
      </Panel>
    </Group>
  );
}
