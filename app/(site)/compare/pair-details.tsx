import { ArrowUpRight, EyeOff } from "lucide-react";
import type { ReactElement } from "react";
import { api } from "@/app/_ui/api";
import { Badge } from "@/app/_ui/badge";
import { Button, ButtonLink } from "@/app/_ui/button";
import { Notice } from "@/app/_ui/notice";
import { CutAtEnd } from "@/app/_ui/one-line";
import { Skeleton } from "@/app/_ui/page-header";
import { runApiPath, runPath, withQuery } from "@/app/_ui/paths";
import { useLoaded } from "@/app/_ui/use-loaded";
import type { Comparison, StepDetail } from "@/lib/reader/step-view";
import { Change, figuresAt } from "./change";
import { differenceWords, type Pair } from "./pair-list";
import { TextDiff } from "./text-diff";

const SIDES = ["left", "right"] as const;

interface PairProps {
  comparison: Comparison;
  pair: Pair;
}

function Bodies({ comparison, pair }: PairProps): ReactElement {
  const urls = SIDES.map(
    (side) => pair[side] && withQuery(`${runApiPath(comparison[side])}/step`, { step: pair[side].id }),
  );
  const { value, loading, error, retry } = useLoaded(urls.join(" "), (signal) =>
    Promise.all(urls.map((url) => (url === null ? null : api<StepDetail>("GET", url, undefined, signal)))),
  );
  if (error !== null) {
    return (
      <Notice
        tone="bad"
        action={
          <Button size="sm" onClick={retry}>
            Try again
          </Button>
        }
      >
        {error}
      </Notice>
    );
  }
  if (loading || value === undefined) return <Skeleton className="h-32" />;

  const [left, right] = value;
  const parts = [
    ["Error", "error"],
    ["Input", "input"],
    ["Settings", "settings"],
    ["Output", "output"],
  ] as const;
  if (parts.every(([, key]) => !left?.[key] && !right?.[key]))
    return <Notice>No input or output was recorded for this step.</Notice>;
  return (
    <>
      {parts.map(([title, key]) => (
        <TextDiff key={urls.join(" ") + key} title={title} left={left?.[key] ?? null} right={right?.[key] ?? null} />
      ))}
      {(left?.clipped || right?.clipped) && (
        <Notice>Only the beginning of a very long text is shown. The run has the whole.</Notice>
      )}
    </>
  );
}

export function PairDetails({ comparison, pair }: PairProps): ReactElement {
  const { left, right } = pair;
  const words = differenceWords(pair);
  const names = [...new Set([left?.name, right?.name].filter(Boolean))];
  return (
    <section
      aria-label="Step differences"
      tabIndex={0}
      className="flex min-w-0 flex-col gap-4 overflow-y-auto p-4 -outline-offset-2 *:shrink-0 max-lg:border-t lg:border-l"
    >
      <div className="flex flex-wrap items-center gap-2">
        <h2 className="truncate text-base font-semibold">
          <CutAtEnd>{names.join(" → ")}</CutAtEnd>
        </h2>
        {words !== "" && <Badge tone="warn">{left && right ? `Differs in ${words.toLowerCase()}` : words}</Badge>}
        <span className="ml-auto flex">
          {SIDES.map(
            (side, at) =>
              pair[side] && (
                <ButtonLink
                  key={side}
                  variant="ghost"
                  size="sm"
                  prefetch={false}
                  href={runPath(comparison[side], { step: pair[side].id })}
                >
                  Open in {"AB"[at]} <ArrowUpRight />
                </ButtonLink>
              ),
          )}
        </span>
      </div>
      <dl className="flex flex-wrap gap-x-8 gap-y-2 tabular-nums">
        {figuresAt(comparison.level).map(({ label, of, format }) => {
          const [from, to] = [left && of(left), right && of(right)];
          return (
            (from ?? to) !== null && (
              <div key={label}>
                <dt className="text-xs text-faint">{label}</dt>
                <dd className="flex gap-2">
                  {left && right && from !== to ? `${format(from)} → ${format(to)}` : format(from ?? to)}
                  <Change from={from} to={to} format={format} />
                </dd>
              </div>
            )
          );
        })}
      </dl>
      {comparison.level === "bodies" ? (
        <Bodies comparison={comparison} pair={pair} />
      ) : (
        <Notice icon={EyeOff}>
          {comparison.level === "names" ? "Inputs, outputs, tokens and cost" : "Inputs and outputs"} are hidden at the{" "}
          {comparison.level} level, so they are not compared.
          {![comparison.left.stored, comparison.right.stored].some((stored) => stored === comparison.level) &&
            " The lower of your levels in the two runs applies."}
        </Notice>
      )}
    </section>
  );
}
