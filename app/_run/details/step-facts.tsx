import type { ReactElement } from "react";
import { formatCount, formatDuration } from "@/app/_ui/format";
import { costWords } from "@/app/_ui/run-words";
import { Time } from "@/app/_ui/time";
import { useNow } from "@/app/_ui/use-now";
import { asObject, type JsonObject } from "@/lib/json/value";
import type { StepRecord } from "@/lib/outline/tree/step";
import type { Sums } from "@/lib/outline/tree/sums";
import { isUntimed, type TreeNode } from "@/lib/outline/tree/tree";
import { Block } from "../content/block";
import { lengthOf, presentOf, stateOf, useScene } from "../scene";
import { Facts, factsOf, Figures, type Fact } from "./facts";

const SHOWN_ELSEWHERE = new Set(
  "runglass span_id parent_span_id trace_id started_at start_time end_time input_tokens output_tokens cache_read_tokens reasoning_tokens first_token_ms error kind root step thread waiting truncated digests parent_may_be_remote".split(
    " ",
  ),
);

/** The data of some events as one, with our own key opened out. */
export function dataOf(records: readonly StepRecord[]): JsonObject {
  return Object.fromEntries(
    records.flatMap(({ item: { data } }) => [...Object.entries(asObject(data.runglass)), ...Object.entries(data)]),
  );
}

export function usageFacts({ input, output, cacheRead, cost, unpriced }: Sums): Fact[] {
  return [
    ["Tokens in", input !== null && formatCount(input)],
    ["Of which cached", cacheRead ? formatCount(cacheRead) : null],
    ["Tokens out", output !== null && formatCount(output)],
    [
      "Cost",
      cost !== null && (cost > 0 && cost < 0.001 && !unpriced ? `$${cost.toFixed(6)}` : costWords(cost, unpriced)),
    ],
  ];
}

export function StepFigures({ node }: { node: TreeNode }): ReactElement {
  const scene = useScene();
  const length = lengthOf(node, presentOf(scene, useNow(scene.ticking && node.end === null)));
  const { kind, firstTokenMs, tallied } = node.step;
  // Other steps may be only a moment, but a call took some time.
  const isCall = kind === "model" || kind === "tool";
  const reasoning = node.end === null ? null : tallied?.usage?.reasoning;
  return (
    <Figures
      facts={[
        [
          "Time",
          length === null ? isCall && "Not recorded" : stateOf(node, scene) !== "unfinished" && formatDuration(length),
        ],
        ["First token", firstTokenMs !== null && formatDuration(firstTokenMs)],
        ...usageFacts(node.sums),
        ["Reasoning tokens", reasoning ? formatCount(reasoning) : null],
      ]}
    />
  );
}

export function StepFacts({ node }: { node: TreeNode }): ReactElement {
  const { whole } = useScene();
  const { id, records } = node.step;
  const { name, ...data } = dataOf(records);
  // The heading has the name already, unless the step is called after its model or tool.
  const named = name === undefined || name === node.step.name ? data : { name, ...data };
  const refs = [...new Set(records.flatMap(({ item }) => item.refs ?? []))];
  return (
    <Block title="About this step">
      <Facts
        facts={[
          [isUntimed(node) ? "Recorded" : "Began", <Time key="time" at={node.start} format="exact" />],
          ["Into the run", whole.finish > whole.start && formatDuration(node.start - whole.start)],
          ...factsOf({ ...named, refers_to: refs }, SHOWN_ELSEWHERE),
          [
            "Span id",
            !id.startsWith("#") && (
              <code key="id" className="font-mono">
                {id}
              </code>
            ),
          ],
        ]}
      />
    </Block>
  );
}
