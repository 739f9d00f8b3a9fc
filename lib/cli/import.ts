import type { Command } from "commander";
import { addSelection, type SendingOptions } from "./selection";
import { print } from "./output";
import { sendPaths, type Target } from "./send-paths";

async function targetIn(project: string): Promise<Target> {
  const { database } = await import("../db/client");
  await (await import("../access/projects")).findProject(await database(), project);
  const { Receiver } = await import("../features/transfer/receiver/receiver");
  const { localFileDestination } = await import("../features/transfer/receiver/store-import");
  return { folders: new Receiver(project), files: localFileDestination(project), mode: "import" };
}

async function importPaths(paths: string[], options: SendingOptions & { project: string }): Promise<void> {
  const { summary, isSound } = await sendPaths(paths, options.dryRun ? null : await targetIn(options.project), options);
  if (summary !== null) await print(`${summary}\n`);
  if (!isSound) process.exitCode = 1;
}

export function addImport(program: Command): void {
  const command = program
    .command("import")
    .description("store coding agents' logs, exported traces and provrun runs; exits with 1 if any is not stored whole")
    .argument("<path...>", "files, folders, or .zip, .tar and .tar.gz archives")
    .option("--project <project>", "the project to store them in", "default");
  addSelection(command).action(importPaths);
}
