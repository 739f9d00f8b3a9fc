import { generateKeyPairSync, randomBytes } from "node:crypto";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { EVIDENCE } from "@/fixtures/conformance";
import { MIB } from "@/lib/errors/limits";
import { runPath } from "../support/client";
import { runglass, scratchDir } from "../support/command";
import { fileCase, folderOf } from "../support/files";
import { load, newProjectOn } from "../support/load-files";
import { Provrun, recordOf } from "../support/provrun";
import { LocalSite } from "../support/local-site";
import type { Member } from "../support/site";
import { smallRun } from "../support/writer";

let site: LocalSite;
let engineer: Member;
let run: Provrun;
const scratch = scratchDir();
const inScratch = (...names: string[]) => path.join(scratch, ...names);
const key = inScratch("site.pem");
const chart = randomBytes(5 * MIB);
const ODD_NAME = 'résumé "100%" 東京.html';

beforeAll(async () => {
  site = await LocalSite.start();
  engineer = await site.member("bodies");
  run = new Provrun(inScratch("runs")).answer("long ".repeat(MIB)).answer("Hi").answer("Hi");
  run.output("charts/q1.bin", chart).output("empty", "").output(ODD_NAME, "<script></script>").end();
  await site.ok(["import", run.dir]);
  writeFileSync(key, await site.ok(["public-key"]));
  await site.ok(["export", "default", run.id, "--out", inScratch("out")]);
});
afterAll(async () => {
  await site.close();
  rmSync(scratch, { recursive: true });
});

async function problemsOf(dir: string, keyFile = key) {
  const { code, stdout } = await runglass(["verify", dir, "--json", "--public-key", keyFile]);
  const codes = JSON.parse(stdout).problems.map((problem: { code: string }) => problem.code);
  expect(code).toBe(codes.length === 0 ? 0 : 1);
  return codes;
}

test("an export has the bytes that were received, and a seal that the public key checks", async () => {
  expect(recordOf(inScratch("out", run.id))).toEqual(recordOf(run.dir));
  expect(await problemsOf(inScratch("out", run.id))).toEqual([]);
  expect((await site.run(["export", "default", run.id, "--out", inScratch("out")])).stderr).toContain("exists already");
});

test.each([
  "runs/run-20261113T025634Z-f3c62cbc",
  "broken/run-20261117T060513Z-5e170171",
  "broken/run-20261115T140702Z-8584d194",
])("%s comes back byte for byte", async (folder) => {
  await site.run(["import", path.join(EVIDENCE, folder)]);
  const exported = await site.ok(["export", "default", path.basename(folder), "--out", inScratch("fixtures")]);
  expect(recordOf(exported)).toEqual(recordOf(path.join(EVIDENCE, folder)));
});

test("a missing seal, another key, an edited seal and a rewritten run are each a problem", async () => {
  expect(await problemsOf(run.dir)).toEqual(["seal-missing"]);

  writeFileSync(
    inScratch("other.pem"),
    generateKeyPairSync("ed25519").publicKey.export({ type: "spki", format: "pem" }),
  );
  expect(await problemsOf(inScratch("out", run.id), inScratch("other.pem"))).toEqual(["seal-key"]);

  const forged = new Provrun(inScratch("forged"), run.id).answer("Forged").end();
  const seal = path.join(forged.dir, "seal.json");
  cpSync(inScratch("out", run.id, "seal.json"), seal);
  expect(await problemsOf(forged.dir)).toEqual(["seal-manifest"]);
  writeFileSync(seal, readFileSync(seal, "utf8").replace('"default"', '"other"'));
  expect(await problemsOf(forged.dir)).toEqual(["seal-signature"]);
});

test("a key that was pasted from a mail still works, and a file with no key says so", async () => {
  writeFileSync(
    inScratch("mailed.txt"),
    `\ufeffOur key:\r\n${readFileSync(key, "utf8").replace(/^/gm, "  ").replaceAll("\n", "\r\n")}`,
  );
  expect(await problemsOf(inScratch("out", run.id), inScratch("mailed.txt"))).toEqual([]);
  expect(await runglass(["verify", run.dir, "--public-key", run.manifest])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("does not hold an Ed25519 public key"),
  });
});

async function download(id: string) {
  const archive = inScratch(`${id}.zip`);
  writeFileSync(archive, Buffer.from(await (await engineer.fetch(`${runPath(id)}/export`)).arrayBuffer()));
  return archive;
}

describe("a run of several parts", () => {
  let id: string;

  beforeAll(async () => {
    const writer = await site.writer();
    for (let part = 1; part <= 11; part++) await writer.append(...smallRun({ answer: `Part ${part}` }));
    id = writer.id;
    await site.addProject("copy");
    await site.grant(engineer.email, "copy", "bodies");
  });

  test("exports as a sealed folder for each, and a later one does not import alone", async () => {
    await site.ok(["export", "default", id, "--out", inScratch("parts")]);
    expect(readdirSync(inScratch("parts"))).toHaveLength(11);
    expect(await problemsOf(inScratch("parts", `${id}~2`))).toEqual([]);
    const early = await site.run(["import", inScratch("parts", `${id}~2`), "--project", "copy"]);
    expect(early.stderr).toContain("Send that folder first");
  });

  test("downloads as an archive that imports again", async () => {
    const archive = await download(id);
    expect(await site.ok(["import", archive])).toContain("0 stored, 11 unchanged");
    await site.ok(["import", archive, "--project", "copy"]);
    expect(await engineer.run(id, "copy")).toMatchObject({ parts: 11, evidence: "sealed", answer: "Part 11" });
    expect(await engineer.text(`${runPath(id, "copy")}/replay`)).toBe(await engineer.text(`${runPath(id)}/replay`));
  });
});

test("a run that was made of steps reads the same once it is exported and imported", async () => {
  const span = (spanId: string, from: number, to: number, parentSpanId = "") => ({
    ...{ traceId: "5b".repeat(16), spanId, parentSpanId, name: "health check" },
    ...{ startTimeUnixNano: `178040000${from}000000000`, endTimeUnixNano: `178040000${to}000000000` },
  });
  const spans = [span("2".repeat(16), 3, 6, "1".repeat(16)), span("1".repeat(16), 0, 5)];
  const traces = folderOf([["traces.json", JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] })]]);
  const { project, member } = await newProjectOn(site);
  for (const folder of [traces, fileCase("codex/classic-turns").input]) {
    const [{ id }] = (await load(folder)).runs;
    await site.ok(["import", await download(id), "--project", project]);
    const { project: _, source, seals, thread, ...same } = await engineer.run(id);
    expect(await member.run(id, project)).toMatchObject({ ...same, source: "provrun" });
  }
});

test("a download holds large and empty outputs whole", async () => {
  const archive = await download(run.id);
  await site.addProject("outputs");
  await site.ok(["import", archive, "--project", "outputs"]);
  expect(recordOf(await site.ok(["export", "outputs", run.id, "--out", inScratch("again")]))).toEqual(
    recordOf(run.dir),
  );
});

test("an output is an attachment, and outputs and exports need bodies", async () => {
  const outputs = `${runPath(run.id)}/outputs`;
  expect(chart.equals(Buffer.from(await (await engineer.fetch(`${outputs}/charts/q1.bin?part=1`)).arrayBuffer()))).toBe(
    true,
  );
  const page = await engineer.fetch(`${outputs}/${encodeURIComponent(ODD_NAME)}`);
  expect(await page.text()).toBe("<script></script>");
  expect(page.headers.get("content-type")).toBe("application/octet-stream");
  expect(page.headers.get("content-disposition")).toMatch(/^attachment;/);
  expect((await engineer.fetch(`${outputs}/absent`)).status).toBe(404);

  const analyst = await site.member("usage");
  for (const address of [`${outputs}/empty`, `${outputs}/absent`, `${runPath(run.id)}/export`]) {
    expect((await analyst.fetch(address)).status).toBe(403);
  }
});
