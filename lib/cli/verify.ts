import type { Command } from "commander";
import { runIdOf, verifyCopy, type Verdict } from "../evidence/verify";
import { findOneRun } from "../features/transfer/folder/find-runs";
import { readPublicKeys, sealProblems } from "../features/transfer/archive/seal-file";
import { isArchive, withRunsOf } from "./archive";
import { print, printable } from "./output";
import { remediesFor } from "./remedies";

interface Options {
  json?: true;
  publicKey?: string;
}

async function verdictOf(runDir: string, { publicKey }: Options): Promise<Verdict> {
  const ofSeal = publicKey === undefined ? [] : sealProblems(runDir, readPublicKeys(publicKey));
  const verdict = await verifyCopy(runDir);
  return { ...verdict, ok: verdict.ok && ofSeal.length === 0, problems: [...verdict.problems, ...ofSeal] };
}

function inWords(id: string, { ok, problems, output_problems }: Verdict, { publicKey }: Options): string {
  if (ok)
    return `${id} verifies${publicKey === undefined ? "" : ", and is unchanged since it was sealed with this key"}.`;
  const all = [...problems, ...output_problems];
  const messages = new Set(all.map(({ message }) => `  ${message}`));
  return printable([`${id} does not verify:`, ...messages, ...remediesFor(all)].join("\n"));
}

async function printVerdict(runDir: string, options: Options): Promise<void> {
  const verdict = await verdictOf(runDir, options);
  if (!verdict.ok) process.exitCode = 1;
  await print(`${options.json ? JSON.stringify(verdict) : inWords(runIdOf(runDir), verdict, options)}\n`);
}

async function verifyPath(path: string, options: Options): Promise<void> {
  if (!isArchive(path)) return printVerdict(findOneRun(path), options);
  // A download has a folder for each part of its run.
  await withRunsOf(path, async (runDirs) => {
    for (const runDir of runDirs) await printVerdict(runDir, options);
  });
}

export function addVerify(program: Command): void {
  program
    .command("verify")
    .description("check a run folder's evidence and outputs; needs no database")
    .argument("<run-dir>", "a run folder, or an archive, which gets a verdict for each folder in it")
    .option("--json", "print {ok, problems, output_problems}")
    .option("--public-key <file>", "also check an export's seal, with the key that public-key prints")
    .action(verifyPath);
}
