// `npm run bench [-- NAME…]` prints the table of docs/performance.md. Each measure checks its results before it reports.
import { cpus, loadavg } from "node:os";
import { measureBrowser } from "./measures/browser";
import { measureCodingAgent } from "./measures/coding-agent";
import { measureFiles } from "./measures/files";
import { measureIngest } from "./measures/ingest";
import { measureLargePages } from "./measures/large-pages";
import { measureLive } from "./measures/live";
import { measureLongRun } from "./measures/long-run";
import { measurePostgresql } from "./measures/postgresql";
import { measureProviras } from "./measures/proviras";
import { measureScale, measureScaleOnPostgresql } from "./measures/scale";
import { measureStalls } from "./measures/stalls";
import { measureStart } from "./measures/start";
import { measureTracer } from "./measures/tracer";
import { measurePythonTracer } from "./measures/tracer-python";
import { MLFLOW } from "./support/mlflow";
import { TABLE_HEAD, tableLine, type Row } from "./support/row";

const MEASURES: Record<string, () => AsyncGenerator<Row>> = {
  ingest: measureIngest,
  "coding-agent": measureCodingAgent,
  start: measureStart,
  "long-run": measureLongRun,
  live: measureLive,
  stalls: measureStalls,
  browser: measureBrowser,
  "large-pages": measureLargePages,
  proviras: measureProviras,
  scale: measureScale,
  "scale-postgresql": measureScaleOnPostgresql,
  files: measureFiles,
  tracer: measureTracer,
  "tracer-python": measurePythonTracer,
  postgresql: measurePostgresql,
};

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(MEASURES, name));
if (unknown !== undefined) {
  console.error(`There is no measure ${unknown}. Choose from: ${Object.keys(MEASURES).join(", ")}.`);
  process.exit(2);
}

console.error(`${cpus().length} cores (${cpus()[0]?.model}), Node ${process.version}, load average ${loadavg()[0]}`);
if (MLFLOW === null) console.error("Left out: MLflow. Put it on PATH, or set RUNGLASS_BENCH_MLFLOW to its command.");
console.log(TABLE_HEAD);
for (const [name, measure] of Object.entries(MEASURES)) {
  if (asked.length > 0 && !asked.includes(name)) continue;
  for await (const row of measure()) console.log(tableLine(row));
}
process.exit();
