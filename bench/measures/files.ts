import assert from "node:assert/strict";
import { once } from "node:events";
import { appendFileSync, statSync } from "node:fs";
import path from "node:path";
import { Site } from "../../e2e/support/site";
import { chat, exportOf, newTraceId, span } from "../../e2e/support/spans";
import { timed, usageDuring } from "../support/measure";
import { figure, under, type Row } from "../support/row";

const BYTES = 1e9;
const SPANS = 10;

/** One request of OTLP JSON, which is the hardest form to stream. Gives the number of traces. */
function writeExport(file: string): number {
  let traces = 0;
  appendFileSync(file, '{"resourceSpans":[');
  for (; statSync(file).size < BYTES; traces++) {
    const id = newTraceId();
    const said = (at: number): string =>
      JSON.stringify([{ role: "user", content: `Step ${at} of ${id}. ${"Where is my order? ".repeat(1000)}` }]);
    const spans = Array.from({ length: SPANS }, (_, at) =>
      span(id, at + 1, {
        parent: at === 0 ? undefined : 1,
        attributes: chat("gpt-4o", 10, 1, { "gen_ai.input.messages": said(at) }),
      }),
    );
    appendFileSync(file, (traces === 0 ? "" : ",") + JSON.stringify(exportOf(...spans).resourceSpans[0]));
  }
  appendFileSync(file, "]}");
  return traces;
}

export async function* measureFiles(): AsyncGenerator<Row> {
  const site = await Site.create({ DATABASE_URL: undefined });
  try {
    const file = path.join(site.dataDir, "traces.json");
    const traces = writeExport(file);
    const command = site.spawn(["import", file]);
    let ms = 0;
    const { peakMib } = await usageDuring(
      command.child.pid as number,
      async () => (ms = await timed(() => once(command.child, "close"))),
    );
    assert.match(
      command.stdout,
      new RegExp(`^${traces.toLocaleString("en")} stored|^${traces} stored`),
      command.stderr.slice(-500),
    );
    yield under(500, `Peak memory to import a 1 GB export, which takes ${figure(ms / 1000, "s")}`, peakMib, "MiB");
  } finally {
    await site.close();
  }
}
