/** Stands for a value that is not known, which is never shown as 0. */
export const UNKNOWN = "–";

type Amount = number | null | undefined;

// One locale, so that the server and the browser write the same text.
const whole = new Intl.NumberFormat("en-US");
const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });
const dollars = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });
const percent = new Intl.NumberFormat("en-US", { style: "percent", maximumSignificantDigits: 2 });
const threeDigits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

function known(write: (value: number) => string): (value: Amount) => string {
  return (value) => (typeof value === "number" && Number.isFinite(value) ? write(value) : UNKNOWN);
}

export const formatCount = known((value) => whole.format(value));

/** Exact below 10,000, and then 12.3K. */
export const formatCompact = known((value) => (Math.abs(value) < 10_000 ? whole : compact).format(value));

export const formatCost = known((usd) => {
  if (usd === 0 || usd >= 1) return dollars.format(usd);
  return usd < 0.0001 ? "<$0.0001" : `$${usd.toFixed(usd < 0.1 ? 4 : 3)}`;
});

/** Takes a fraction. Nearly all is never rounded up to all. */
export const formatShare = known((share) => (share > 0.99 && share < 1 ? ">99%" : percent.format(share)));

export const formatScore = known((value) =>
  Math.abs(value) < 1000 ? threeDigits.format(value) : whole.format(Math.round(value)),
);

/** Takes milliseconds. */
export const formatDuration = known((ms) => {
  if (ms < 0) return UNKNOWN;
  if (ms > 0 && ms < 1) return "<1ms";
  if (ms < 999.5) return `${Math.round(ms)}ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(ms < 9995 ? 2 : 1)}s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 1440) return `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
  const hours = Math.round(minutes / 60);
  return `${Math.floor(hours / 24)}d ${hours % 24}h`;
});

export const formatBytes = known((bytes) => {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${["B", "kB", "MB", "GB"][power]}`;
});

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${whole.format(count)} ${count === 1 ? noun : nouns}`;
}
