import { randomUUID } from "node:crypto";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { zipSync } from "fflate";
import { afterAll, beforeAll, expect, test } from "vitest";
import { verifyCopy, verifyWithOutputs } from "@/lib/evidence/verify";
import { survey } from "@/lib/features/transfer/files/survey";
import { findRunFolders } from "@/lib/features/transfer/folder/find-runs";
import { Receiver } from "@/lib/features/transfer/receiver/receiver";
import { isSound, sendRuns } from "@/lib/features/transfer/sender/send-runs";
import { openFeed } from "@/sdk/src/feed";
import { runPath } from "../support/client";
import { scratchDir } from "../support/command";
import { LocalSite } from "../support/local-site";
import { filesIn, Provrun } from "../support/provrun";
import type { Member } from "../support/site";

const scratch = scratchDir();
let site: LocalSite, member: Member;
beforeAll(async () => {
  site = await LocalSite.start();
  member = await site.member("bodies");
});
afterAll(async () => {
  await site.close();
  rmSync(scratch, { recursive: true });
});

const newRun = (id?: string) => new Provrun(path.join(scratch, randomUUID()), id);
const finishedRun = () => newRun().answer("Hello").output("a.txt", "kept").end();
const importRun = async (dir: string) => (await sendRuns(findRunFolders(dir), new Receiver("default"), "import"))[0];

type Damage = (dir: string) => void;

const put = (name: string, content: string) => (dir: string) => writeFileSync(path.join(dir, name), content);
const edit = (name: string, from: string, to: string) => (dir: string) =>
  put(name, readFileSync(path.join(dir, name), "utf8").replaceAll(from, to))(dir);
const editLine = edit("evidence/events.jsonl", "small-1", "large-1");

function copyOf(run: Provrun, ...damages: Damage[]) {
  const dir = path.join(scratch, randomUUID(), run.id);
  cpSync(run.dir, dir, { recursive: true });
  for (const damage of damages) damage(dir);
  return dir;
}

function drop(...dirs: string[]) {
  const files = dirs.flatMap((dir) =>
    Object.entries(filesIn(dir)).map(([name, bytes]) => [`${path.basename(dir)}/${name}`, bytes]),
  );
  const body = Buffer.from(zipSync(Object.fromEntries(files)));
  return member.fetch("/api/projects/default/archives?name=runs.zip", { method: "POST", body });
}

test.each<[string, string, Damage[]]>([
  ["an edited line", "broken", [editLine]],
  [
    "other line ends",
    "broken",
    ["events.jsonl", "manifest.json"].map((name) => edit(`evidence/${name}`, "\n", "\r\n")),
  ],
  ["an edited manifest", "broken", [edit("evidence/manifest.json", '"last": "', '"last": "0')]],
  ["an edited line and no manifest", "open", [editLine, (dir) => rmSync(path.join(dir, "evidence/manifest.json"))]],
])("a copy with %s gives way to the intact one, which does not give way to it", async (_, evidence, damages) => {
  const run = finishedRun();
  const damaged = copyOf(run, ...damages);
  expect(await importRun(damaged)).toMatchObject({ evidence });
  expect(await importRun(run.dir)).toMatchObject({ result: "stored", evidence: "sealed" });
  expect(await importRun(damaged)).not.toMatchObject({ result: "stored" });
  expect(await member.run(run.id)).toMatchObject({ evidence: "sealed", problems: [], models: ["small-1"] });
});

test("a broken run does not give way to another run of its id", async () => {
  const run = finishedRun();
  await importRun(copyOf(run, editLine));
  expect(await importRun(newRun(run.id).answer("Forged").end().dir)).toMatchObject({ result: "refused" });
});

test("a run whose recorder lost events does not give way to a copy that denies it", async () => {
  const run = finishedRun();
  await importRun(copyOf(run, edit("evidence/manifest.json", '"complete": true', '"complete": false')));
  expect(await importRun(run.dir)).toMatchObject({ result: "refused" });
  expect(await member.run(run.id)).toMatchObject({ evidence: "broken", problems: [{ code: "incomplete" }] });
});

test("what a file browser leaves in a folder is passed over, unless the run recorded it", async () => {
  const run = newRun().answer("Hello").output("desktop.ini", "recorded").end();
  const litter = ["output/.DS_Store", "output/._desktop.ini", "evidence/payloads/Thumbs.db"];
  const dir = copyOf(run, ...litter.map((name) => put(name, "litter")));
  expect([isSound(await importRun(dir)), isSound(await importRun(dir))]).toEqual([true, true]);
  expect(await member.run(run.id)).toMatchObject({ output_problems: [], outputs: [{ name: "desktop.ini" }] });
  expect((await verifyWithOutputs(dir)).ok, "the library, which is provevi's").toBe(false);

  const dropped = newRun().output("._notes", "recorded").output("desktop.ini", "recorded").end();
  await drop(copyOf(dropped, put("output/.DS_Store", "litter")));
  const outputs = [{ name: "._notes" }, { name: "desktop.ini" }];
  expect(await member.run(dropped.id)).toMatchObject({ output_problems: [], outputs });
});

test("an output whose accents an archive has split from their letters keeps its recorded name", async () => {
  const name = "résumé.txt".normalize();
  const run = newRun().output(name, "kept").end();
  await drop(
    copyOf(run, (dir) => rmSync(path.join(dir, "output", name)), put(`output/${name.normalize("NFD")}`, "kept")),
  );
  expect(await member.run(run.id)).toMatchObject({ output_problems: [], outputs: [{ name }] });
});

test.each([
  ["NFC", "NFD"],
  ["NFD", "NFC"],
])("so does one of a plain folder, recorded as %s and saved as %s, unless it was changed", async (recorded, saved) => {
  const name = "résumé.txt".normalize(recorded);
  const copyWith = (content: string) =>
    copyOf(
      newRun().output(name, "kept").end(),
      (dir) => rmSync(path.join(dir, "output", name)),
      put(`output/${name.normalize(saved)}`, content),
    );
  const [intact, changed] = [copyWith("kept"), copyWith("other")];
  for (const result of ["stored", "unchanged"])
    expect(await importRun(intact)).toMatchObject({ result, output_problems: [] });
  expect(await member.run(path.basename(intact))).toMatchObject({ output_problems: [], outputs: [{ name }] });
  expect(await verifyCopy(intact)).toMatchObject({ ok: true });
  expect(await importRun(changed)).toMatchObject({ output_problems: [{ code: "output-changed" }] });
});

test("run folders and archives that an import does not take are named", async () => {
  const root = path.dirname(finishedRun().dir);
  const deeper = new Provrun(path.join(root, "last year")).end();
  for (const name of ["notes.txt", "older.zip"]) put(name, "text")(root);
  const { unknown } = await survey(root, findRunFolders(root));
  expect(unknown.map((file) => file.path).sort()).toEqual([deeper.dir, path.join(root, "older.zip")]);
});

test("an output that was changed or added is served only on request, until an intact copy mends it", async () => {
  const run = finishedRun();
  await drop(copyOf(run, put("output/a.txt", "altered"), put("output/b.txt", "added")));
  const outputs = `${runPath(run.id)}/outputs`;
  for (const name of ["a.txt", "b.txt"]) {
    const response = await member.fetch(`${outputs}/${name}`);
    expect([response.status, (await response.json()).code]).toEqual([409, "output_not_verified"]);
  }
  expect(await member.text(`${outputs}/a.txt?unverified=1`)).toBe("altered");
  await drop(run.dir);
  expect(await member.text(`${outputs}/a.txt`)).toBe("kept");
});

test("an archive's reply has a result for each run, also when all are refused", async () => {
  const [sound, altered, broken, taken] = [finishedRun(), finishedRun(), finishedRun(), finishedRun()];
  await importRun(taken.dir);
  const forged = newRun(taken.id).end().dir;
  const reply = await drop(sound.dir, copyOf(altered, put("output/a.txt", "x")), copyOf(broken, editLine), forged);
  const refused = { id: taken.id, result: "refused", evidence: null, detail: expect.stringContaining("other content") };
  expect((await reply.json()).runs).toEqual(
    expect.arrayContaining([
      { id: sound.id, result: "stored", evidence: "sealed" },
      { id: altered.id, result: "stored", evidence: "sealed", detail: "output a.txt was changed" },
      { id: broken.id, result: "stored", evidence: "broken", detail: expect.stringContaining("chain is broken") },
      refused,
    ]),
  );
  expect(await (await drop(forged)).json()).toMatchObject({ status: 409, runs: [refused] });
});

test("a viewer who was away while a run was rewritten starts again, and one whose run only grew goes on", async () => {
  const run = newRun().add("tool_called", { tool: "first" }).add("tool_called", { tool: "second" });
  await importRun(run.dir);
  const terms = { url: site.url, token: member.token, project: "default", run: run.id, level: "names" } as const;
  async function read(options: { after?: number; log?: string }, count: number) {
    const feed = openFeed({ ...terms, ...options });
    const told = [];
    for await (const item of feed) if (told.push(item.data?.tool ?? item.event ?? item.reason) === count) break;
    return { told, log: feed.log };
  }
  const { log } = await read({}, 3);

  await importRun(run.add("tool_called", { tool: "third" }).dir);
  expect(await read({ after: 3, log }, 1)).toEqual({ told: ["third"], log });

  for (let count = 0; count < 3; count++) run.takeBackLine();
  await importRun(run.end().dir);
  const again = await read({ after: 4, log }, 3);
  expect(again.told).toEqual(["rewritten", "run_created", "run_completed"]);
  expect(again.log).not.toBe(log);
});
