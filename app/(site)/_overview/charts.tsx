import { useState, type ReactElement } from "react";
import { Button } from "@/app/_ui/button";
import { plural } from "@/app/_ui/format";
import { Skeleton } from "@/app/_ui/page-header";
import { withQuery } from "@/app/_ui/paths";
import { useRead } from "@/app/_ui/use-read";
import type { Overview, ScoreFigures } from "@/lib/features/overview/view";
import { scoreFilterOf } from "@/lib/reader/filter/score";
import { Chart } from "./chart";
import { measureOfScore, MEASURES } from "./measures";
import { narrowed, REFRESH_MS, type Selection } from "./selection";

const FIRST_SCORES = 4;

function ScoreCharts({ overview, selection }: { overview: Overview; selection: Selection }): ReactElement[] {
  const { filter, steps } = selection;
  const { value, loading } = useRead<ScoreFigures>(
    withQuery("/api/overview/scores", { ...filter, ...steps, since: overview.since, until: overview.until }),
    REFRESH_MS,
  );
  const [most, setMost] = useState(FIRST_SCORES);
  const scores = (!loading && value?.scores) || [];
  const charts = scores.slice(0, most).map((score) => (
    <Chart
      key={score.name}
      measure={measureOfScore(score)}
      total={score}
      points={overview.series.map(({ since, until }, at) => ({
        since,
        until,
        count: 0,
        labels: 0,
        mean: null,
        ...score.series[at],
      }))}
      selection={narrowed(selection, "score", scoreFilterOf(score.name))}
    />
  ));
  if (scores.length <= most) return charts;
  return [
    ...charts,
    <Button key="" size="sm" variant="ghost" className="justify-self-center" onClick={() => setMost(Infinity)}>
      Show {plural(scores.length - most, "more score")}
    </Button>,
  ];
}

export function Charts({
  overview,
  selection,
  hasUsage,
}: {
  overview?: Overview;
  selection: Selection | null;
  hasUsage: boolean;
}): ReactElement {
  const measures = MEASURES.filter(({ needsUsage }) => hasUsage || !needsUsage);
  return (
    <div aria-busy={overview === undefined} className="grid gap-4 md:grid-cols-2 md:*:last:odd:col-span-2">
      {measures.map((measure) =>
        overview && selection ? (
          <Chart
            key={measure.title}
            measure={measure}
            total={overview.total}
            points={overview.series}
            selection={selection}
          />
        ) : (
          <Skeleton key={measure.title} className="h-65 rounded-lg" />
        ),
      )}
      {hasUsage && overview && selection && <ScoreCharts overview={overview} selection={selection} />}
    </div>
  );
}
