import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { pack } from "tar-stream";
import { afterAll, expect, test } from "vitest";
import { MIB } from "../../../errors/limits";
import { listFiles } from "../../../evidence/files";
import { withUnpackedRuns } from "./unpack";

const scratch = mkdtempSync(join(tmpdir(), "runglass-unpack-"));
afterAll(() => rmSync(scratch, { recursive: true }));

function tarWith(...entries) {
  const tar = pack();
  tar.entry({ name: "backup/runs/r1/evidence/events.jsonl" }, "{}\n");
  for (const [header, content] of entries) tar.entry(header, content);
  tar.finalize();
  return buffer(tar);
}

function unpacked(bytes) {
  const path = join(scratch, "runs.tgz");
  writeFileSync(path, bytes);
  const describe = async ([run]) => [basename(run), ...listFiles(run).entries.map((entry) => entry.path)];
  return withUnpackedRuns({ path, name: "runs.tgz", maxUnpackedBytes: MIB }, describe);
}

test("runs are found at any depth, and links are never made", async () => {
  const tar = await tarWith([{ name: "backup/runs/r1/output", type: "symlink", linkname: scratch }]);
  expect(await unpacked(gzipSync(tar))).toEqual(["r1", "evidence/events.jsonl"]);
});

test("a file that tar stored as a hard link is a copy of the earlier one, and counts towards the limit", async () => {
  const link = (name, linkname) => [{ name: `backup/runs/r1/${name}`, type: "link", linkname }];
  const events = "./backup/runs/r1/evidence/events.jsonl";
  const tar = await tarWith(link("same", events), link("outside", join(scratch, "runs.tgz")));
  expect((await unpacked(gzipSync(tar))).sort()).toEqual(["evidence/events.jsonl", "r1", "same"]);

  const many = await tarWith([{ name: "large" }, Buffer.alloc(MIB / 2)], link("a", "large"), link("b", "large"));
  await expect(unpacked(gzipSync(many))).rejects.toMatchObject({ status: 413 });
});

test("the limit counts what is in an entry, and what follows the last one", async () => {
  const zeros = Buffer.alloc(2 * MIB);
  await expect(unpacked(gzipSync(await tarWith([{ name: "large" }, zeros])))).rejects.toMatchObject({ status: 413 });
  await expect(unpacked(gzipSync(Buffer.concat([await tarWith(), zeros])))).rejects.toMatchObject({ status: 413 });
});

test("an archive that is cut short anywhere is refused", async () => {
  const whole = gzipSync(await tarWith([{ name: "text" }, Array.from({ length: 50_000 }, (_, n) => n).join()]));
  for (const end of [5, 60, 1000, whole.length >> 1, whole.length - 4]) {
    await expect(unpacked(whole.subarray(0, end)), `at ${end}`).rejects.toMatchObject({ code: "bad_archive" });
  }
});
