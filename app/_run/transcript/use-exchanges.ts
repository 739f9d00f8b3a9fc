import { api } from "@/app/_ui/api";
import { useLoaded, type Loaded } from "@/app/_ui/use-loaded";
import type { Invocation } from "@/lib/outline/tree/invocation";
import type { RunExchanges } from "@/lib/reader/exchange-view";
import { sourceUrl, type RunSource } from "../data/source";
import { useScene } from "../scene";

export function loadExchanges(source: RunSource, signal: AbortSignal): Promise<RunExchanges> {
  return api<RunExchanges>("GET", sourceUrl(source, "/exchanges"), undefined, signal);
}

/** This run's exchanges. While it is open they are asked for again whenever an input or a reply may have come. */
export function useExchanges(invocations: readonly Invocation[]): Loaded<RunExchanges> {
  const { run, source } = useScene();
  const { root = null, nodes = [] } = invocations.at(-1) ?? {};
  const firstCall = nodes.find(({ step }) => step.kind === "model");
  const progress = [invocations.length, root?.step.records.length, firstCall?.step.records.length];
  const key = [run.status, run.evidence, run.parts, run.answer?.length, ...(run.evidence === "open" ? progress : [])];
  return useLoaded(source.level === "bodies" ? key.join(" ") : null, (signal) => loadExchanges(source, signal));
}
