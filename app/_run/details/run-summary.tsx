import type { ReactElement } from "react";
import { CopyButton } from "@/app/_ui/copy-button";
import { statusDoubtOf } from "@/app/_ui/doubt-note";
import { Notice } from "@/app/_ui/notice";
import { SOURCE_NAMES } from "@/app/_ui/run-words";
import { Time } from "@/app/_ui/time";
import { asObject, asString } from "@/lib/json/value";
import { DOUBT_WORDS } from "@/lib/outline/doubts";
import { Block } from "../content/block";
import { Gone } from "../content/gone";
import { Withheld } from "../content/absent";
import { PlainText } from "../content/plain-text";
import { useScene } from "../scene";
import { ContextChart } from "./context-chart";
import { Evidence } from "./evidence";
import { Facts, factsOf } from "./facts";
import { LABEL_KEYS, labelFacts } from "./label-facts";
import { CaveatLine, Decision, Question, RunAnswer } from "./outcome";
import { Callees, InputsAndAccess, Outputs, RelatedRuns, TouchedFiles } from "./run-lists";
import { Answer, ErrorBlock } from "./step-body";
import { dataOf } from "./step-facts";

const RUN_KEYS = new Set("surface platform user thread_id tags metadata environment release".split(" "));
const SHOWN_ELSEWHERE = new Set(
  "runglass agent span_id started_at source title error thread kind root continues spec telemetry experiment_sha256".split(
    " ",
  ),
);

function Outcome(): ReactElement | null {
  const { run, outline } = useScene();
  if (run.stored) return <Gone run={run} what="Prompts, answers and errors" />;
  if (run.level !== "bodies") return <Withheld level={run.level} what="Prompts, answers and errors" />;
  if (run.error) return <ErrorBlock error={run.error} />;

  if (run.paused) return <Question {...run} isWaiting={run.status === "waiting"} />;
  if (run.status === "completed") {
    return (run.answer ?? run.draft) ? (
      <RunAnswer {...run} />
    ) : (
      <div className="py-1">
        <p className="text-faint">This run recorded no answer.</p>
        <CaveatLine {...run} />
      </div>
    );
  }
  const latest = outline.unclaimedText || outline.speaker?.text;
  if (!latest) return run.status === "running" ? <p className="py-1 text-faint">No answer yet.</p> : null;
  const isRunning = run.status === "running";
  return (
    <Answer
      title={isRunning ? "Answer so far" : "Last words"}
      text={latest}
      typing={isRunning && (outline.unclaimedText !== "" || outline.speaker?.end === null)}
    />
  );
}

/** What the pane shows while no step is chosen. */
export function RunSummary(): ReactElement {
  const { run, source, outline, whole } = useScene();
  const isMember = source.share === undefined;
  // An outside source says these of its root step, and not of the run.
  const ofRoot = Object.entries(dataOf(whole.nodes[0]?.step.records ?? [])).filter(([key]) => RUN_KEYS.has(key));
  const data = { ...Object.fromEntries(ofRoot), ...dataOf(outline.runRecords) };
  const doubt = statusDoubtOf(run);
  const prompt = asString(asObject(data.spec).prompt);
  return (
    <section aria-label="Run summary" className="flex h-full flex-col">
      <h2 className="flex h-10 shrink-0 items-center border-b px-4 font-medium max-md:sr-only">Summary</h2>
      <div
        tabIndex={0}
        className="relative flex min-h-0 flex-1 flex-col gap-3 overflow-y-auto px-4 pt-3 pb-8 -outline-offset-2"
      >
        {run.status === "stalled" && (
          <Notice tone="warn" title="This run has gone quiet">
            Its process may have been killed. It carries on here if more arrives.
          </Notice>
        )}
        {run.status === "waiting" && (
          <Notice tone="warn" title="This run is waiting">
            It was interrupted, and goes on when someone resumes it. {doubt && DOUBT_WORDS[doubt].meaning}
          </Notice>
        )}
        {doubt && run.status !== "waiting" && (
          <Notice tone="warn" title={doubt === "caller" ? "Part of another run" : "Its status is in doubt"}>
            {DOUBT_WORDS[doubt].meaning}
          </Notice>
        )}
        {run.paused && run.status === "cancelled" && (
          <Notice title="Nobody answered">The next run of its thread began with a new message.</Notice>
        )}
        {run.paused && run.status === "completed" && (
          <Notice title="This run paused, and its thread went on">
            The next run shows the decision, if its client reported one.
          </Notice>
        )}
        <Decision {...run} />
        <Outcome />
        {prompt !== null && (prompt !== run.title || prompt.length > 90) && (
          <Block title="Prompt" copy={prompt}>
            <div className="rounded-lg bg-accent-soft px-3 py-2">
              <PlainText text={prompt} />
            </div>
          </Block>
        )}
        <ContextChart />
        <Callees />
        <TouchedFiles />
        <Outputs />
        <InputsAndAccess />
        <RelatedRuns />
        <Block title="About this run">
          <Facts
            facts={[
              [
                "Id",
                <span key="id" className="flex items-start gap-1 font-mono">
                  {run.id}
                  <CopyButton text={run.id} label="Copy the run's id" className="-my-1" />
                </span>,
              ],
              ["Agent", run.agent],
              ["Source", SOURCE_NAMES[run.source]],
              ["Began", <Time key="time" at={run.started_at} format="exact" />],
              ["Recorded for", asString(asObject(asObject(data.telemetry).live).receives)],
              ...(isMember ? labelFacts(run) : []),
              ...factsOf(data, isMember ? new Set([...SHOWN_ELSEWHERE, ...LABEL_KEYS]) : SHOWN_ELSEWHERE),
            ]}
          />
        </Block>
        <Evidence run={run} />
      </div>
    </section>
  );
}
