import { execFileSync, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { appendFileSync, readdirSync, rmSync, statfsSync, statSync, truncateSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ROOT, scratchDir, type Env } from "../support/command";
import { POSTGRES_URL } from "../support/postgres";
import { Site } from "../support/site";
import { smallRun } from "../support/writer";

const scratch = scratchDir();
const disk = scratchDir();
const isMounted = !POSTGRES_URL && spawnSync("mount", ["-t", "tmpfs", "-o", "size=16m", "tmpfs", disk]).status === 0;

describe.runIf(isMounted)("a command on a full disk", () => {
  const [data, backup] = [path.join(disk, "data"), path.join(scratch, "backup")];
  let site: Site;

  beforeAll(async () => {
    site = await Site.start({ RUNGLASS_DATA: data });
    await (await site.writer("large")).append(...smallRun({ prompt: randomBytes(500_000).toString("hex") }));
    await site.ok(["compact"]);
    await site.ok(["backup", backup]);
  });
  afterAll(async () => {
    await site.close();
    // `site.sql` holds the file until its statements are garbage collected.
    execFileSync("umount", ["--lazy", disk]);
    rmSync(scratch, { recursive: true });
  });

  function fill(freeBytes = 0) {
    const file = path.join(disk, "other");
    expect(() => appendFileSync(file, Buffer.alloc(16 * 2 ** 20))).toThrow(/ENOSPC/);
    truncateSync(file, statSync(file).size - freeBytes);
  }

  async function refusal(args: string[], env?: Env) {
    const { code, stderr } = await site.run(args, { env });
    expect(code).toBe(1);
    return stderr;
  }

  test("compact says how much room it needs, and gives back what it took", async () => {
    fill(400_000);
    expect(await refusal(["compact"])).toMatch(/nothing was compacted. That needs up to \d MiB free in/);
    const { bavail, bsize } = statfsSync(disk);
    expect(bavail * bsize).toBeGreaterThan(300_000);
  });

  test("names the folder that it could not write in, and leaves nothing there", async () => {
    fill();
    const [to, before] = [path.join(disk, "to"), readdirSync(data)];
    const isFull = (folder: string) => `The disk of ${folder} is full. Make room on it`;
    expect(await refusal(["backup", to])).toContain(isFull(to));
    expect(await refusal(["restore", backup], { RUNGLASS_DATA: to })).toContain(isFull(to));
    expect(await refusal(["export", "default", "large", "--out", to])).toContain(isFull(to));
    expect(await refusal(["rotate"])).toContain(isFull(data));
    expect(await refusal(["team", "add", "Finance"])).toContain(isFull(data));
    expect([readdirSync(to), readdirSync(data)]).toEqual([[], before]);
  });

  test("blames the temporary folder for an archive that does not fit there", async () => {
    fill();
    const archive = path.join(scratch, "runs.tar");
    execFileSync("tar", ["-cf", archive, "-C", ROOT, "samples"]);
    expect(await refusal(["verify", archive], { TMPDIR: disk })).toContain("set TMPDIR to another");
  });
});
