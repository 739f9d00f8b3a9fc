import { useRouter } from "next/navigation";
import { useId, useImperativeHandle, useRef, type ReactElement, type Ref } from "react";
import { Bar, CartesianGrid, ComposedChart, Line, Tooltip, XAxis, YAxis } from "recharts";
import { Card } from "@/app/_ui/page-header";
import type { Measure, Series } from "./measures";
import { listLink, type Selection } from "./selection";
import { nameOfPeriod } from "./steps";

interface Span {
  since: string;
  until: string;
}

const AXIS = { axisLine: false, tickLine: false, tick: { fill: "var(--color-faint)", fontSize: 11 } };

function Key({ series }: { series: Pick<Series, "name" | "color"> }): ReactElement {
  return (
    <span className="flex items-center gap-1.5 whitespace-nowrap">
      <span className="size-2 rounded-xs" style={{ background: series.color }} />
      {series.name}
    </span>
  );
}

interface ReadoutProps<Figures> {
  point: Figures & Span;
  measure: Measure<Figures>;
  /** Holds the point while it is shown, since the chart tells nobody else where the arrow keys have gone. */
  shown: Ref<Span>;
}

function Readout<Figures>({ point, measure, shown }: ReadoutProps<Figures>): ReactElement {
  useImperativeHandle(shown, () => point, [point]);
  return (
    <div className="floating flex min-w-36 flex-col gap-1 px-2.5 py-2 text-xs">
      <p className="font-medium">{nameOfPeriod(point)}</p>
      {measure.series.toReversed().map((series) => (
        <p key={series.name} className="flex justify-between gap-4 text-muted tabular-nums">
          <Key series={series} />
          {measure.format(series.of(point))}
        </p>
      ))}
    </div>
  );
}

interface ChartProps<Figures> {
  measure: Measure<Figures>;
  total: Figures;
  points: (Figures & Span)[];
  selection: Selection;
}

export function Chart<Figures>({ measure, total, points, selection }: ChartProps<Figures>): ReactElement {
  type Point = Figures & Span;
  const router = useRouter();
  const titleId = useId();
  const shown = useRef<Span>(null);
  const [figure, beside] = measure.headline(total);
  function open(point: Span | undefined, status?: string): void {
    if (point !== undefined)
      router.push(listLink(selection, { since: point.since, until: point.until, sort: measure.sort, status }));
  }
  return (
    <Card className="min-w-0">
      <section
        aria-labelledby={titleId}
        onKeyDownCapture={({ key }) => key === "Enter" && open(shown.current ?? undefined)}
      >
        <div className="flex items-center gap-3 text-xs text-faint">
          <h2 id={titleId} className="flex-1 text-sm font-medium text-muted">
            {measure.title}
          </h2>
          {measure.series.length > 1 && measure.series.map((series) => <Key key={series.name} series={series} />)}
        </div>
        <p className="mt-1 mb-3 text-faint">
          <span className="mr-1 text-2xl font-semibold tracking-tight text-ink tabular-nums">{figure}</span> {beside}
        </p>
        <ComposedChart
          responsive
          data={points}
          title={`${measure.title} over time`}
          margin={{ top: 8, right: 4, bottom: 0, left: 0 }}
          barCategoryGap="16%"
          className="h-40 w-full **:cursor-pointer [&_:focus:not(:focus-visible)]:outline-none"
          onClick={({ activeTooltipIndex: at }) => open(points[Number(at ?? NaN)])}
        >
          <CartesianGrid vertical={false} stroke="var(--color-line)" />
          <XAxis {...AXIS} dataKey={nameOfPeriod} scale="band" minTickGap={24} height={22} />
          <YAxis
            {...AXIS}
            width="auto"
            interval={0}
            tickCount={4}
            ticks={measure.ticks}
            domain={measure.ticks && [0, 1]}
            allowDecimals={measure.hasFractions ?? false}
            tickFormatter={measure.tick}
          />
          <Tooltip
            isAnimationActive={false}
            filterNull={false}
            cursor={{ stroke: "var(--color-line-strong)" }}
            content={({ payload: [first] }) =>
              first && <Readout point={first.payload as Point} measure={measure} shown={shown} />
            }
          />
          {measure.series.map(({ name, of, color, status }) =>
            measure.shape === "lines" ? (
              <Line
                key={name}
                name={name}
                dataKey={of}
                stroke={color}
                strokeWidth={2}
                dot={{ r: points.length > 31 ? 0.5 : 2, fill: color }}
                isAnimationActive={false}
              />
            ) : (
              <Bar
                key={name}
                name={name}
                dataKey={of}
                stackId="all"
                fill={color}
                maxBarSize={44}
                isAnimationActive={false}
                onClick={({ payload }, _, event) => {
                  event.stopPropagation();
                  open(payload as Point, status);
                }}
              />
            ),
          )}
        </ComposedChart>
      </section>
    </Card>
  );
}
