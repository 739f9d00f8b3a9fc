/** One line of the benchmark's table. */
export interface Row {
  work: string;
  ours: string;
  /** What Runglass is measured against, with its figure. Absent if there is nothing, or MLflow is not installed. */
  against?: string;
  ratio?: number;
  target?: string;
  holds?: boolean;
}

export function figure(value: number, unit: string): string {
  return `${value.toLocaleString("en", { maximumSignificantDigits: 3 })} ${unit}`;
}

export interface Comparison {
  work: string;
  unit: string;
  ours: number;
  other: [name: string, value: number | undefined];
}

function compare(
  { work, unit, ours, other: [name, value] }: Comparison,
  target: string,
  judge: (ratio: number) => boolean,
): Row {
  if (value === undefined) return { work, ours: figure(ours, unit), target };
  return {
    work,
    ours: figure(ours, unit),
    against: `${name}: ${figure(value, unit)}`,
    ratio: ours / value,
    target,
    holds: judge(ours / value),
  };
}

export function atMost(limit: number, comparison: Comparison): Row {
  return compare(comparison, `≤ ${limit < 1 ? `1/${Math.round(1 / limit)}` : limit}`, (ratio) => ratio <= limit);
}

export function atLeast(limit: number, comparison: Comparison): Row {
  return compare(comparison, `≥ ${limit}`, (ratio) => ratio >= limit);
}

export function under(limit: number, work: string, ours: number, unit: string): Row {
  return { work, ours: figure(ours, unit), target: `< ${figure(limit, unit)}`, holds: ours < limit };
}

export const TABLE_HEAD =
  "| Work | Runglass | Against | Ratio | Target | Holds |\n| --- | --- | --- | --- | --- | --- |";

export function tableLine({ work, ours, against, ratio, target, holds }: Row): string {
  const cells = [
    work,
    ours,
    against,
    ratio && figure(ratio, "").trim(),
    target,
    holds === undefined ? "" : holds ? "yes" : "**no**",
  ];
  return `| ${cells.map((cell) => cell ?? "").join(" | ")} |`;
}
