import type { RunPage } from "@/lib/reader/run-view";
import type { Client } from "./client";
import { secondsIn, step } from "./explorer";
import type { Site } from "./site";
import { event } from "./writer";

export interface Told {
  /** In seconds, as `secondsIn` counts them. */
  at?: number;
  seconds?: number;
  agent?: string;
  model?: string;
  tool?: string;
  tokens?: number | null;
  prompt?: string;
  result?: unknown;
  answer?: string;
  error?: string;
  /** The run's `runglass` key. */
  about?: object;
}

/** A run that calls a tool and then a model, with the steps `look` and `say`. With an error, the tool fails and the run with it. */
export function toldRun(told: Told = {}) {
  const { at = 0, seconds = 2, agent = "support", model = "gpt-4o-mini", tool = "lookup", tokens = 100 } = told;
  const { prompt = "Hi", result = "found", answer = "Hello", error, about } = told;
  const span: [number, number] = [at, at + seconds];
  const usage = tokens === null ? {} : { input_tokens: tokens, output_tokens: 10 };
  const steps =
    error === undefined
      ? [
          step("tool_called", "look", null, [at, at], { tool }, { args: { order: 17 }, result }),
          step(
            "model_called",
            "say",
            null,
            span,
            { model, ...usage },
            { request: [{ role: "user", content: prompt }], response: answer },
          ),
        ]
      : [step("step_failed", "look", null, span, { tool, error }, { args: { order: 17 } })];
  return [
    event("run_created", { agent, runglass: about }, undefined, secondsIn(at)),
    ...steps,
    event(error === undefined ? "run_completed" : "run_failed", { error }, undefined, secondsIn(at + seconds)),
  ];
}

export async function tell(site: Site, id: string, told?: Told, project?: string) {
  return (await site.writer(id, project)).append(...toldRun(told));
}

/** The ids of a whole list, page after page. */
export async function idsFor(viewer: Client, query: string | Record<string, string>) {
  const ids: string[] = [];
  for (let cursor: string | null = ""; cursor !== null;) {
    const page: RunPage = await viewer.json(`/api/runs?${new URLSearchParams(query)}&cursor=${cursor}`);
    ids.push(...page.runs.map(({ id }) => id));
    cursor = page.next_cursor;
  }
  return ids;
}
