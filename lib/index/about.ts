// What a run's row says of it beside its figures: whom and what it was for, and the tools that it went through.
import { asObject, asString } from "../json/value";
import { reaches, type Level } from "../levels/level";
import { nameIn } from "../levels/names";
import type { ShownEvent } from "../levels/shown-event";
import { startOf } from "../outline/log-time";
import type { StepEvent } from "../outline/step-event";
import { noteFact, type PathStop, type Summary } from "../outline/summary";
import { labelValue, type Label } from "./labels";

const MAX_TAGS = 20;
const MAX_PATH = 12;

/** `labels` are those that the event gives its run. */
export function noteAbout(summary: Summary, whole: ShownEvent, labels: readonly Label[]): void {
  const own = asObject(whole.data.runglass);
  const threadId = own.thread === undefined ? null : asString(own.thread_id);
  noteFact(summary, "threadId", threadId && labelValue(threadId), whole);
  for (const [kind, value] of labels) {
    if (kind === "user" || kind === "environment" || kind === "release") noteFact(summary, kind, value, whole);
    if (kind === "tag" && !summary.tags?.includes(value))
      summary.tags = [...(summary.tags ?? []), value].sort().slice(0, MAX_TAGS);
  }
}

/** Whether a step is a tool call, and where it stands, follow from the event as `names` shows it. */
export function notePath(summary: Summary, atNames: ShownEvent, step: StepEvent, whole: ShownEvent): void {
  const isTool = step.tool !== null || asObject(atNames.data.runglass).kind === "tool";
  if (atNames.event !== "tool_called" && !(atNames.event === "step_failed" && isTool)) return;
  const hidden = step.tool === null ? nameIn(whole.data, "tool") : null;
  const stop: PathStop = [startOf(atNames) ?? "", step.tool];
  if (hidden !== null) stop[2] = labelValue(hidden);
  const path = (summary.path ??= []);
  path.splice(path.findLastIndex(([at]) => at <= stop[0]) + 1, 0, stop);
  // One more than is shown, which tells that the path goes on.
  path.splice(MAX_PATH + 1);
}

export function pathAt({ path = [] }: Summary, level: Level): { tools: (string | null)[]; goesOn: boolean } {
  return {
    tools: path.slice(0, MAX_PATH).map(([, shown, hidden]) => shown ?? ((reaches(level, "bodies") && hidden) || null)),
    goesOn: path.length > MAX_PATH,
  };
}
