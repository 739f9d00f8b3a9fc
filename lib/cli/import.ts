import type { Command } from "commander";
import { isRefusal } from "../errors/refusal";
import { isSound, type Report } from "../features/transfer/sender/send-runs";
import { summaryOf } from "./folder-report";
import { print, tell } from "./output";
import { sendPath } from "./send-path";

async function importPaths(paths: string[], { project }: { project: string }): Promise<void> {
  const { database } = await import("../db/client");
  await (await import("../access/projects")).findProject(await database(), project);
  const receiver = new (await import("../features/transfer/receiver/receiver")).Receiver(project);

  const reports: Report[][] = [];
  for (const path of paths) {
    try {
      reports.push(await sendPath(path, receiver, "import"));
    } catch (error) {
      if (!isRefusal(error) || error.status >= 500) throw error;
      tell(`runglass: ${error.message}`);
      process.exitCode = 1;
    }
  }
  if (reports.length > 0) await print(`${summaryOf(reports.flat())}\n`);
  if (!reports.flat().every(isSound)) process.exitCode = 1;
}

export function addImport(program: Command): void {
  program
    .command("import")
    .description("store provrun runs, byte for byte; exits with 1 if any does not verify")
    .argument("<path...>", "run folders, runs roots, or .zip, .tar and .tar.gz archives")
    .option("--project <project>", "the project to store them in", "default")
    .action(importPaths);
}
