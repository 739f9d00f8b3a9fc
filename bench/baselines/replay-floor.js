// The least that a verified replay could do: read one file of a run's lines and payloads, then hash, parse and print each.
// It prints to standard output, and its own time in milliseconds to standard error.
import { hash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";

const start = performance.now();
let output = "";
for (const record of readFileSync(process.argv[2], "utf8").split("\n")) {
  hash("sha256", record);
  output += `${JSON.stringify(JSON.parse(record))}\n`;
  if (output.length < 65_536) continue;
  if (!process.stdout.write(output)) await once(process.stdout, "drain");
  output = "";
}
process.stdout.write(output, () => process.stderr.write(String(performance.now() - start)));
