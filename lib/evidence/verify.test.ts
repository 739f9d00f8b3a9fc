import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, beforeEach, expect, test } from "vitest";
import { EVIDENCE } from "../../fixtures/conformance";
import { replay } from "../feed/replay";
import { splitLines } from "./bytes";
import { sha256 } from "./hash";
import { parseLine } from "./line";
import { manifestOf } from "./manifest";
import { verify, verifyWithOutputs } from "./verify";

const ID = "run-20261112T102955Z-0ba190d9";
let root, run, events, manifest, payloads;

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), "runglass-verify-"));
  run = join(root, ID);
  cpSync(join(EVIDENCE, "runs", ID), run, { recursive: true });
  events = join(run, "evidence/events.jsonl");
  manifest = join(run, "evidence/manifest.json");
  payloads = readdirSync(join(run, "evidence/payloads")).map((name) => join(run, "evidence/payloads", name));
});
afterEach(() => rmSync(root, { recursive: true }));

const codes = async () => (await verify(run)).map(({ code }) => code);

test("changing any byte of the lines or payloads makes replay refuse", async () => {
  const change = fc.tuple(fc.constantFrom(events, events, ...payloads), fc.nat(), fc.integer({ min: 1, max: 255 }));
  await expect(replay(run, "names").next()).resolves.toMatchObject({ value: { n: 1 } });
  await fc.assert(
    fc.asyncProperty(change, async ([path, place, bits]) => {
      const original = readFileSync(path);
      const changed = Buffer.from(original);
      changed[place % changed.length] ^= bits;
      writeFileSync(path, changed);
      const first = await replay(run, "names").next().catch(String);
      writeFileSync(path, original);
      expect(first).toContain("does not verify");
    }),
    { seed: 2026, numRuns: 400 },
  );
});

test("a manifest that we write verifies, and the last line feed is optional", async () => {
  const { lines } = splitLines(readFileSync(events));
  const names = lines.flatMap((line) => parseLine(line.toString()).payload ?? []);
  writeFileSync(manifest, manifestOf({ runId: ID, events: lines.length, last: sha256(lines.at(-1)), payloads: names }));
  writeFileSync(events, lines.join("\n"));
  expect(await codes()).toEqual([]);
});

test.each([
  [{ complete: 0 }, ["incomplete"]],
  [{ complete: {} }, ["incomplete"]],
  [{ complete: "no" }, []],
  [{ events: "13" }, ["manifest-count"]],
  [{ payloads: null }, ["manifest-payloads"]],
  [{ payloads: undefined }, []],
])("a manifest with %j gives %j", async (change, expected) => {
  writeFileSync(manifest, JSON.stringify({ ...JSON.parse(readFileSync(manifest, "utf8")), ...change }));
  expect(await codes()).toEqual(expected);
});

test("what stands in a file's place is reported, and never waited for", async () => {
  rmSync(payloads[0]);
  execFileSync("mkfifo", [payloads[0]]);
  writeFileSync(join(run, "evidence/payloads/.tmp-1"), "still being written");
  expect(await codes()).toEqual(["payload-unreadable", "payload-odd"]);

  rmSync(manifest);
  mkdirSync(manifest);
  expect(await codes()).toEqual(["payload-unreadable", "manifest-unreadable"]);

  rmSync(events);
  expect(await codes()).toEqual(["events-missing"]);
});

test("an output that is a link counts as changed, even to the right bytes", async () => {
  cpSync(join(run, "output/response.txt"), join(root, "copy"));
  rmSync(join(run, "output/response.txt"));
  symlinkSync(join(root, "copy"), join(run, "output/response.txt"));
  expect((await verifyWithOutputs(run)).output_problems).toEqual([
    { code: "output-changed", message: "output response.txt was changed" },
  ]);
});

test.each([
  [{ seq: undefined }, "seq is missing"],
  [{ seq: true }, "seq is not an integer"],
  [{ refs: [1] }, "refs is not a list of strings"],
  [{ data: null }, "data is not an object"],
  [{ confidence: null }, "confidence is not a string"],
  [{ extra: 1 }, '"extra" is not a field of an event'],
])("a line with %j says why it is not an event", (change, reason) => {
  const fields = { run_id: "r", seq: 0, time: "t", type: "x", component: "c", actor: "a" };
  expect(parseLine(JSON.stringify(fields))).toMatchObject({ refs: [], data: {}, confidence: "observed", prev: null });
  expect(() => parseLine(JSON.stringify({ ...fields, ...change }))).toThrow(reason);
});
