import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { zipSync } from "fflate";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { EVIDENCE, readIndex, readObjects } from "@/fixtures/conformance";
import { MAX_PAYLOAD_BYTES, MIB } from "@/lib/errors/limits";
import { stringifyJson } from "@/lib/json/stringify";
import { LEVELS } from "@/lib/levels/level";
import { itemsIn, runPath } from "../support/client";
import { runglass, scratchDir } from "../support/command";
import { filesIn, Provrun } from "../support/provrun";
import { Site, type Member } from "../support/site";
import { until } from "../support/wait";

let site: Site;
let engineer: Member;
const scratch = scratchDir();

beforeAll(async () => {
  site = await Site.start();
  engineer = await site.member("bodies");
});
afterAll(async () => {
  await site.close();
  rmSync(scratch, { recursive: true });
});

const newFolder = () => path.join(scratch, randomBytes(4).toString("hex"));
const finishedRun = () => new Provrun(newFolder()).answer("Hello").output("notes/a.txt", "kept").end();
const codesOf = (problems: { code: string; line?: number }[]) =>
  problems.map(({ code, line }) => (line === undefined ? code : `${code}:${line}`));
const expectedFeed = (id: string, level: string) =>
  readObjects(path.join(EVIDENCE, "feeds", `${id}.${level}.jsonl`)).map((item) => JSON.parse(stringifyJson(item)));
const rowsOf = (id: string) => site.sql(`SELECT "key" FROM "Run" WHERE "id" = $1`, id);

function zipOf(run: Provrun, prefix: string, extras: Record<string, Uint8Array> = {}) {
  const files = Object.entries(filesIn(run.dir)).map(([name, bytes]) => [prefix + name, bytes]);
  return zipSync({ ...Object.fromEntries(files), ...extras });
}

function saved(name: string, bytes: Uint8Array) {
  const file = `${newFolder()}-${name}`;
  writeFileSync(file, bytes);
  return file;
}

async function expectRefused(args: string[], message: string) {
  const { code, stderr } = await site.run(args);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(code).toBe(1);
}

describe("the conformance runs", () => {
  test("replay from the store as provevi replays them, and importing twice changes nothing", async () => {
    const first = await site.run(["import", path.join(EVIDENCE, "runs")]);
    expect(first).toMatchObject({ code: 0, stderr: expect.stringContaining("[10/10]") });
    // Adding a run to the totals, which the server does in its own time, changes its row too.
    await until(async () => (await site.sql(`SELECT 1 FROM "Run" WHERE NOT "isCounted"`)).length === 0, "the totals");
    const before = await site.sql(`SELECT * FROM "Run" ORDER BY "key"`);
    expect(await site.ok(["import", path.join(EVIDENCE, "runs")])).toContain("0 stored, 10 unchanged");
    expect(await site.sql(`SELECT * FROM "Run" ORDER BY "key"`)).toEqual(before);

    for (const [id, { status }] of readIndex<{ status: string }>("runs.json")) {
      expect(await engineer.run(id)).toMatchObject({
        status,
        evidence: "sealed",
        source: "provrun",
        output_problems: [],
      });
      for (const level of LEVELS) {
        const expected = expectedFeed(id, level);
        // The hash of an input or an output would confirm a guess at it.
        if (level !== "bodies") for (const { data } of expected) delete data?.sha256;
        expect(await engineer.items(`${runPath(id)}/replay?level=${level}`)).toEqual(expected);
      }
    }
  });

  test("that are broken are kept with their problems, and unfinished ones stay open", async () => {
    const { code } = await site.run(["import", path.join(EVIDENCE, "broken"), path.join(EVIDENCE, "bad-outputs")]);
    expect(code).toBe(1);
    for (const [id, { codes }] of readIndex<{ codes: string[] }>("broken.json")) {
      const run = await engineer.run(id);
      const expected = codes.includes("manifest-missing") ? ["open", []] : ["broken", codes];
      expect([run.evidence, codesOf(run.problems)], id).toEqual(expected);
      expect((await engineer.fetch(`${runPath(id)}/replay`)).status).toBe(409);
    }
    for (const [id, { codes }] of readIndex<{ codes: string[] }>("bad-outputs.json")) {
      const run = await engineer.run(id);
      expect([run.evidence, codesOf(run.output_problems)]).toEqual(["sealed", codes]);
    }
  });
});

describe("replay and verify, with no database", () => {
  const id = "run-20261113T150346Z-8f956d3b";
  const broken = path.join(EVIDENCE, "broken/run-20261113T165312Z-d10085fa");

  test("print their results, and write nothing", async () => {
    const cwd = newFolder();
    mkdirSync(cwd);
    const replayed = await runglass(["replay", path.join(EVIDENCE, "runs", id), "--level", "bodies"], { cwd });
    expect(itemsIn(replayed.stdout)).toEqual(expectedFeed(id, "bodies"));
    const verified = await runglass(["verify", path.join(EVIDENCE, "runs", id), "--json"], { cwd });
    expect([verified.code, JSON.parse(verified.stdout)]).toEqual([0, { ok: true, problems: [], output_problems: [] }]);
    expect(readdirSync(cwd)).toEqual([]);
  });

  test("exit with 1 for a broken run, and 2 for a wrong call", async () => {
    expect(await runglass(["replay", broken, "--level", "names"])).toMatchObject({ code: 1, stdout: "" });
    const { code, stdout } = await runglass(["verify", broken, "--json"]);
    expect([code, JSON.parse(stdout).problems]).toEqual([
      1,
      [{ code: "chain", line: 4, message: "line 4: the chain is broken" }],
    ]);
    expect((await runglass(["replay", broken, "--level", "all"])).code).toBe(2);
    await expectRefused(["verify", path.join(EVIDENCE, "runs")], "holds 10 runs. Name one");
  });

  test("verify reads an archive, and replay says to unpack it", async () => {
    const run = finishedRun();
    const [good, bad] = [{}, { "output/notes/a.txt": Buffer.from("edit") }].map((extras) =>
      saved("run.zip", zipOf(run, "", extras)),
    );
    expect(await runglass(["verify", good])).toMatchObject({ code: 0, stdout: `${run.id} verifies.\n` });
    expect(await runglass(["verify", bad])).toMatchObject({ code: 1, stdout: expect.stringContaining("notes/a.txt") });
    await expectRefused(["replay", good, "--level", "names"], "unpack it first");
  });

  test("verify names the accident that would explain a problem", async () => {
    const { dir } = finishedRun();
    const events = path.join(dir, "evidence/events.jsonl");
    cpSync(dir, `${dir}-old`, { recursive: true });
    writeFileSync(events, readFileSync(events, "utf8").replaceAll("\n", "\r\n"));
    expect((await runglass(["verify", dir])).stdout).toContain("changed the line ends");
    expect((await runglass(["verify", `${dir}-old`])).stdout).toContain("If the folder was renamed");
  });
});

describe("a path", () => {
  test("one level too deep means the run around it", async () => {
    const run = finishedRun();
    await site.ok(["import", path.join(run.dir, "evidence")]);
    expect(await engineer.run(run.id)).toMatchObject({ evidence: "sealed", answer: "Hello" });
  });

  test("that links to a run folder means that run", async () => {
    const run = finishedRun();
    const latest = newFolder();
    symlinkSync(run.dir, latest);
    expect(await site.ok(["import", `${latest}/`, path.join(latest, "evidence")])).toContain("1 stored, 1 unchanged");
    expect((await engineer.run(run.id)).evidence).toBe("sealed");
  });

  test("that is too high, empty or missing is refused with what to use instead", async () => {
    const high = newFolder();
    new Provrun(path.join(high, "runs")).end();
    await expectRefused(["import", high], `Use ${path.join(high, "runs")}.`);
    mkdirSync(path.join(high, "photos"));
    await expectRefused(["import", path.join(high, "photos")], "holds no run");
    await expectRefused(["import", path.join(high, "rnus")], "does not exist");
    await expectRefused(["import", path.join(high, "runs"), "--project", "nowhere"], "There is no project nowhere");
  });

  test("whose name is no run id is refused, and the runs beside it are stored", async () => {
    const run = finishedRun();
    cpSync(run.dir, `${run.dir} copy`, { recursive: true });
    await expectRefused(["import", path.dirname(run.dir)], "is not a run id");
    expect((await engineer.run(run.id)).evidence).toBe("sealed");
  });
});

describe("a half-copied run", () => {
  const remove = (dir: string, ...names: string[]) =>
    names.forEach((name) => rmSync(path.join(dir, name), { recursive: true }));

  test.each<[string, string, (dir: string) => void]>([
    ["no payloads", "broken", (dir) => remove(dir, "evidence/payloads", "output")],
    ["only its events", "open", (dir) => remove(dir, "evidence/payloads", "evidence/manifest.json", "output")],
    ["half its events", "broken", (dir) => truncateSync(path.join(dir, "evidence/events.jsonl"), 500)],
    ["half its manifest", "broken", (dir) => truncateSync(path.join(dir, "evidence/manifest.json"), 20)],
    ["no outputs", "sealed", (dir) => remove(dir, "output")],
  ])("with %s is %s, until the whole copy completes it", async (_what, evidence, cutShort) => {
    const run = finishedRun();
    const half = path.join(newFolder(), run.id);
    cpSync(run.dir, half, { recursive: true });
    cutShort(half);
    await expectRefused(["import", half], "copied");
    expect((await engineer.run(run.id)).evidence).toBe(evidence);

    expect(await site.ok(["import", run.dir])).toContain("1 stored");
    expect(await engineer.run(run.id)).toMatchObject({
      evidence: "sealed",
      answer: "Hello",
      problems: [],
      output_problems: [],
    });
    expect(await engineer.text(`${runPath(run.id)}/outputs/notes/a.txt`)).toBe("kept");
  });
});

describe("a stored run", () => {
  test("is never replaced by another of the same id", async () => {
    const run = finishedRun();
    await site.ok(["import", run.dir]);
    await expectRefused(["import", new Provrun(newFolder(), run.id).answer("Forged").end().dir], "with other content");
    expect((await engineer.run(run.id)).answer).toBe("Hello");
  });

  test("that was deleted does not come back", async () => {
    const run = finishedRun();
    await site.sql(`INSERT INTO "Tombstone" ("project", "id") VALUES ('default', $1)`, run.id);
    await expectRefused(["import", run.dir], "deleted");
    expect(await rowsOf(run.id)).toEqual([]);
  });

  test("holds nothing of a file that an output links to", async () => {
    const run = finishedRun();
    const output = path.join(run.dir, "output/notes/a.txt");
    renameSync(output, path.join(run.dir, "private"));
    symlinkSync(path.join(run.dir, "private"), output);
    await expectRefused(["import", run.dir], "output notes/a.txt was changed");
    expect((await engineer.run(run.id)).outputs).toEqual([]);
  });

  test("may have a payload of 32 MiB, and one with more leaves nothing behind", async () => {
    const withPayload = (size: number) =>
      new Provrun(newFolder())
        .answer("x".repeat(3 * MIB))
        .answer("Hi")
        .add("note_added", {}, " ".repeat(size))
        .end();
    await site.ok(["import", withPayload(MAX_PAYLOAD_BYTES).dir]);
    const over = withPayload(MAX_PAYLOAD_BYTES + 1);
    await expectRefused(["import", over.dir], "32 MiB");
    expect(await rowsOf(over.id)).toEqual([]);
  });
});

describe("an import that does not finish", () => {
  const hiddenRuns = () => site.sql(`SELECT "key", "heardAt", "dueAt" FROM "Run" WHERE "hidden"`);

  test.each(["import", "push"])("because %s meets a line over 32 MiB leaves nothing behind", async (command) => {
    const run = new Provrun(newFolder()).answer("x".repeat(3 * MIB)).answer("Hi");
    run.add("note_added", { text: "x".repeat(MAX_PAYLOAD_BYTES + 3 * MIB) }).end();
    const env = { RUNGLASS_URL: site.url, RUNGLASS_KEY: (await site.ingest()).token };
    const { code, stderr } = await site.run([command, run.dir], { env });
    expect([code, stderr]).toEqual([1, expect.stringContaining("32 MiB")]);
    expect(await hiddenRuns()).toEqual([]);
  });

  test("because it was cut short is swept away after an hour, and can be repeated", async () => {
    const run = finishedRun();
    const lines = Buffer.from(`${readFileSync(run.events, "utf8").split("\n")[0]}\n`).toString("base64");
    const batch = { writer: "a".repeat(64), from: 0, prev: null, lines, payloads: [], files: [], whole: true };
    await (await site.ingest()).send("POST", `/api/ingest/evidence/${run.id}/append`, batch);
    const [{ heardAt, dueAt }] = await hiddenRuns();
    expect(Number(dueAt) - Number(heardAt)).toBe(3600_000);

    await site.sql(`UPDATE "Run" SET "dueAt" = 0 WHERE "id" = $1`, run.id);
    await until(async () => (await hiddenRuns()).length === 0, "the sweep");
    await site.ok(["import", run.dir]);
    expect((await engineer.run(run.id)).evidence).toBe("sealed");
  });
});

describe("an archive", () => {
  const junk = Buffer.from("junk");
  const upload = (member: Member, name: string, body: Uint8Array) =>
    member.fetch(`/api/projects/default/archives?name=${name}`, { method: "POST", body: Buffer.from(body) });

  test.each(["run.tar", "run.tar.gz"])("such as %s is imported", async (name) => {
    const run = finishedRun();
    const file = `${newFolder()}-${name}`;
    execFileSync("tar", ["-caf", file, "-C", path.dirname(run.dir), "."]);
    await site.ok(["import", file]);
    expect((await engineer.run(run.id)).evidence).toBe("sealed");
  });

  test("with macOS's extra files, or made inside the run's folder, verifies", async () => {
    const [run, inside] = [finishedRun(), finishedRun()];
    const extras = {
      [`__MACOSX/${run.id}/evidence/._events.jsonl`]: junk,
      [`${run.id}/output/.DS_Store`]: junk,
      [`${run.id}/output/notes/._a.txt`]: junk,
    };
    const files = [saved("mac.zip", zipOf(run, `${run.id}/`, extras)), saved("Archive.zip", zipOf(inside, ""))];
    expect(await site.ok(["import", ...files])).toContain("2 stored");
    expect((await engineer.run(inside.id)).evidence).toBe("sealed");
  });

  test("with .. in a path, or cut short, stores nothing", async () => {
    const run = finishedRun();
    await expectRefused(
      ["import", saved("up.zip", zipOf(run, `${run.id}/`, { "../up.txt": junk }))],
      "leaves the archive",
    );
    const tar = execFileSync("tar", ["-cz", "-C", path.dirname(run.dir), "."]);
    await expectRefused(["import", saved("short.tar.gz", tar.subarray(0, -40))], "cannot be unpacked");
    await expectRefused(["import", saved("short.zip", zipOf(run, "").subarray(0, 400))], "cannot be unpacked");
    expect(await rowsOf(run.id)).toEqual([]);
  });

  test("is uploaded by a member at bodies, and by nobody below", async () => {
    const run = finishedRun();
    const zip = zipOf(run, `${run.id}/`);
    expect((await upload(await site.member("usage"), "run.zip", zip)).status).toBe(403);
    expect((await upload(await site.member(null), "run.zip", zip)).status).toBe(404);
    expect((await upload(engineer, "run.rar", zip)).status).toBe(400);
    const bomb = await promisify(gzip)(Buffer.alloc(65 * MIB));
    expect((await upload(engineer, "bomb.tar.gz", bomb)).status).toBe(413);
    expect(await (await upload(engineer, "run.zip", zip)).json()).toEqual({
      runs: [{ id: run.id, evidence: "sealed", result: "stored" }],
    });
  });
});

test("an admin adds the samples, which verify and are marked as samples", async () => {
  const admin = await site.member(null, { admin: true });
  const { runs } = await (await admin.send("POST", "/api/projects/default/samples")).json();
  expect(runs).toHaveLength(3);
  for (const { id } of runs) {
    expect(await engineer.run(id)).toMatchObject({ sample: true, evidence: "sealed", output_problems: [] });
  }
});
