import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Command } from "commander";
import { OPERATOR } from "../access/viewer";
import { Refusal } from "../errors/refusal";
import { cannotWrite } from "../site/cannot-write";
import { print } from "./output";
import { requireRun } from "./require-run";

async function exportTo(project: string, id: string, out: string): Promise<void> {
  await requireRun(project, id);
  const { folders, files } = await (
    await import("../features/transfer/archive/export")
  ).exportRun(OPERATOR, { project, id });
  const taken = folders.map((folder) => join(out, folder)).find(existsSync);
  if (taken !== undefined)
    throw new Refusal(409, "export_exists", `${taken} exists already. Move it, or choose another --out.`);

  await mkdir(out, { recursive: true });
  // Written aside and then moved, so that a folder with the run's name is always whole.
  const draft = await mkdtemp(join(out, ".export-"));
  try {
    for (const folder of folders) await mkdir(join(draft, folder, "output"), { recursive: true });
    for await (const { path, content } of files) {
      await mkdir(dirname(join(draft, path)), { recursive: true });
      await writeFile(join(draft, path), content);
    }
    for (const folder of folders) await rename(join(draft, folder), join(out, folder));
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  for (const folder of folders) await print(`${join(out, folder)}\n`);
}

export function addExport(program: Command): void {
  program
    .command("export")
    .description("write a run as provevi folders, one for each part, with their signed seals")
    .argument("<project>")
    .argument("<run>")
    .requiredOption("--out <dir>", "the folder to write them in")
    .action((project: string, id: string, { out }: { out: string }) =>
      exportTo(project, id, out).catch((error: unknown) => Promise.reject(cannotWrite(out, error))),
    );
}
