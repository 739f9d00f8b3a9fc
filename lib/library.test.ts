import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { EVIDENCE, hasUpstream, readIndex, readObjects, UPSTREAM } from "../fixtures/conformance";
import {
  answerOf,
  canonicalJson,
  isPlainName,
  LEVELS,
  liveLevel,
  parseJson,
  parseLine,
  parsePolicy,
  replay,
  shownAt,
  verify,
  verifyWithOutputs,
} from "./library";

const vectors = (name) => {
  const all = readObjects(join(EVIDENCE, name));
  expect(all.length).toBeGreaterThan(10);
  return all;
};
const codesOf = (problems) => problems.map(({ code, line }) => (line === undefined ? code : `${code}:${line}`));

async function expectReplay(root, id, level) {
  const items = [];
  for await (const item of replay(join(root, "runs", id), level)) items.push(canonicalJson(item));
  expect(items).toEqual(readObjects(join(root, "feeds", `${id}.${level}.jsonl`)).map(canonicalJson));
}

describe("agreement with provevi", () => {
  test("canonical forms", () => {
    for (const { text, canonical } of vectors("canonical.jsonl")) {
      if (canonical === null) expect(() => parseJson(text), text).toThrow();
      else expect(canonicalJson(parseJson(text)), text).toBe(canonical);
    }
  });

  test("plain names", () => {
    const wrong = vectors("plain-names.jsonl").filter(({ key, value, plain }) => isPlainName(value, key) !== plain);
    expect(wrong).toEqual([]);
  });

  test.each(["names", "usage"])("the cut at %s", (level) => {
    for (const vector of vectors("shown.jsonl")) {
      expect(canonicalJson(shownAt(parseLine(vector.line), level))).toBe(canonicalJson(vector[level]));
    }
  });

  test("answers", () => {
    for (const { payload, answer } of vectors("answers.jsonl")) expect(answerOf(payload)).toBe(answer);
  });

  test.each(readIndex("policies/expected.json"))("the policy %s", (name, { ok, live_level }) => {
    const read = () => liveLevel(parsePolicy(readFileSync(join(EVIDENCE, "policies", name), "utf8")));
    if (ok) expect(read()).toBe(live_level);
    else expect(read).toThrow("The telemetry policy is refused");
  });

  test.each(readIndex("runs.json"))("%s verifies and replays at each level", async (id) => {
    expect(await verifyWithOutputs(join(EVIDENCE, "runs", id))).toEqual({
      ok: true,
      problems: [],
      output_problems: [],
    });
    for (const level of LEVELS) await expectReplay(EVIDENCE, id, level);
  });

  test.each(readIndex("broken.json"))("%s has its problems in order, and is not replayed", async (id, expected) => {
    const folder = join(EVIDENCE, "broken", id);
    const problems = await verify(folder);
    expect(codesOf(problems)).toEqual(expected.codes);

    const withoutPythonsWords = (message) => message.replace(/(not an event|cannot read).*|.*(?=broken\/run-)/, "$1");
    expect(problems.map(({ message }) => withoutPythonsWords(message.replace(`${EVIDENCE}/`, "")))).toEqual(
      expected.problems.map(withoutPythonsWords),
    );
    await expect(replay(folder, "names").next()).rejects.toThrow(`${id} does not verify, so it is not replayed: `);
  });

  test.each(readIndex("bad-outputs.json"))("%s verifies and fails the outputs check", async (id, expected) => {
    const verdict = await verifyWithOutputs(join(EVIDENCE, "bad-outputs", id));
    expect(verdict).toMatchObject({ ok: false, problems: [] });
    expect(codesOf(verdict.output_problems)).toEqual(expected.codes);
    expect(verdict.output_problems.map(({ message }) => message)).toEqual(expected.problems);
  });

  test("a real provrun run, and its operator's policy", async ({ skip }) => {
    skip(!hasUpstream, "the real run is not beside this checkout");
    const [id] = readdirSync(join(UPSTREAM, "runs"));
    for (const level of LEVELS) await expectReplay(UPSTREAM, id, level);
    expect(liveLevel(parsePolicy(readFileSync(join(UPSTREAM, "telemetry-policy.yaml"), "utf8")))).toBeNull();
  });
});
