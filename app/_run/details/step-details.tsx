import { X } from "lucide-react";
import { useMemo, useState, type ReactElement } from "react";
import { Badge } from "@/app/_ui/badge";
import { IconButton } from "@/app/_ui/button";
import { Notice } from "@/app/_ui/notice";
import { Tab, TabList, TabPanel, Tabs } from "@/app/_ui/tabs";
import { useLoaded } from "@/app/_ui/use-loaded";
import { stringifyJson } from "@/lib/json/stringify";
import { asObject, toDouble } from "@/lib/json/value";
import { textAt } from "@/lib/outline/tree/playback";
import { hasEnded } from "@/lib/outline/tree/step";
import type { TreeNode } from "@/lib/outline/tree/tree";
import type { EventItem } from "@/lib/feed/items";
import { Block, ValueBlock, Well } from "../content/block";
import { LongText } from "../content/long-text";
import { Gone } from "../content/gone";
import { LoadFailed } from "@/app/_ui/load-failed";
import { CutAtEnd } from "@/app/_ui/one-line";
import { LoadingLines, Withheld } from "../content/absent";
import { eventUrl, loadEvent } from "../data/source";
import { KINDS, STATES, StepIcon } from "../kinds";
import { nameOf, stateOf, useScene } from "../scene";
import { bodyOf, bodyRecords, stackOf } from "@/lib/outline/tree/body";
import { beforeEnd, isStart } from "./as-it-stood";
import { ErrorBlock, StepBody } from "./step-body";
import { StepFacts, StepFigures } from "./step-facts";

const TONES = { running: "accent", unfinished: "warn", waiting: "warn", failed: "bad", cancelled: "neutral" } as const;

const PANEL = "flex flex-col gap-3 px-4 pt-3 pb-8 data-[state=inactive]:hidden";

function RawEvent({ event }: { event: EventItem }): ReactElement {
  const text = useMemo(() => stringifyJson(event, 2), [event]);
  return (
    <Block title={`Event ${toDouble(event.seq)}: ${event.event}`} copy={text}>
      <Well>
        <LongText text={text} />
      </Well>
    </Block>
  );
}

function Contents({ node }: { node: TreeNode }): ReactElement {
  const scene = useScene();
  const { source, moment, run } = scene;
  const { step } = node;
  const records = bodyRecords(step);
  const hasBodies = source.level === "bodies";
  const urls = records.map((record) => eventUrl(source, record));
  const loaded = useLoaded(hasBodies ? urls.join(" ") : null, (signal) =>
    Promise.all(urls.map((url) => loadEvent(url, signal))),
  );
  const running = node.end === null;
  const isBeforeEnd = running && moment !== null && hasEnded(step);
  const body = useMemo(
    () => bodyOf(isBeforeEnd ? beforeEnd(loaded.value ?? []) : (loaded.value ?? [])),
    [loaded.value, isBeforeEnd],
  );
  const events = loaded.value ?? records.map(({ item }) => item);

  const text = textAt(step, moment);
  const what = step.failed ? "Errors, inputs and outputs" : "Inputs and outputs";
  const withheld = run.stored ? (
    <Gone run={run} what={what} />
  ) : (
    !hasBodies && <Withheld level={source.level} what={what} />
  );
  const pending =
    loaded.error !== null ? (
      <LoadFailed error={loaded.error} retry={loaded.retry} />
    ) : (
      loaded.loading && loaded.value === undefined && <LoadingLines />
    );
  const noBody = !withheld && !pending && body === undefined && (
    <p className="py-1 text-faint">
      {running ? "No input was recorded for this step." : "No body was recorded for this step."}
    </p>
  );

  return (
    <>
      <TabPanel value="details" className={PANEL}>
        <StepFigures node={node} />
        {step.kind === "missing" ? (
          <Notice tone="warn" title="This step is only a stand-in">
            The steps below it name a parent that{" "}
            {run.evidence === "open"
              ? "has not arrived yet."
              : "never arrived. It may have been sampled out, or belong to another service."}
          </Notice>
        ) : (
          <>
            {step.error !== null && !running && <ErrorBlock error={step.error} stack={stackOf(body)} />}
            {records.some(({ item }) => asObject(item.data.runglass).truncated === true) && (
              <Notice>The client cut this step’s input or output short. This is all that it sent.</Notice>
            )}
            {withheld || pending}
            <StepBody
              body={body}
              text={text}
              running={running}
              typing={stateOf(node, scene) === "running"}
              tool={step.kind === "tool" ? step.name : null}
              node={node}
            />
            {text === "" && step.tallied !== null && step.kind !== "input" && noBody}
          </>
        )}
        <StepFacts node={node} />
      </TabPanel>
      <TabPanel value="json" className={PANEL}>
        {withheld || pending || noBody || <ValueBlock title="Body" value={body ?? null} />}
      </TabPanel>
      <TabPanel value="raw" className={PANEL}>
        {withheld || pending}
        {records.length === 0 && <p className="py-1 text-faint">A stand-in has no events.</p>}
        {(isBeforeEnd ? events.filter(isStart) : events).map((event, index) => (
          <RawEvent key={index} event={event} />
        ))}
        {isBeforeEnd && <p className="py-1 text-faint">The step has not ended at this moment of the replay.</p>}
      </TabPanel>
    </>
  );
}

export function StepDetails({ node }: { node: TreeNode }): ReactElement {
  const scene = useScene();
  const [tab, setTab] = useState("details");
  const { step } = node;
  const state = stateOf(node, scene);
  return (
    <Tabs asChild value={tab} onValueChange={setTab}>
      <section aria-label="Step details" className="flex h-full flex-col">
        <div className="flex h-10 shrink-0 items-center gap-2 border-b pr-2 pl-4">
          <StepIcon kind={step.kind} state="ended" />
          <h2 className="truncate text-base font-semibold">
            <CutAtEnd>{nameOf(step, scene)}</CutAtEnd>
          </h2>
          <span className="shrink-0 text-xs text-faint">{KINDS[step.kind].label}</span>
          {state !== "ended" && <Badge tone={TONES[state]}>{STATES[state]?.label}</Badge>}
          <IconButton icon={X} label="Back to the run" onClick={() => scene.choose(null)} className="ml-auto" />
        </div>
        <TabList aria-label="Step" className="px-4 text-xs *:h-[29px]">
          <Tab value="details">Details</Tab>
          <Tab value="json">JSON</Tab>
          <Tab value="raw">Raw event</Tab>
        </TabList>
        <div key={step.id} className="relative min-h-0 flex-1 overflow-y-auto">
          <Contents node={node} />
        </div>
      </section>
    </Tabs>
  );
}
