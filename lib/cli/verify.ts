import type { Command } from "commander";
import { runIdOf, verifyWithOutputs, type Verdict } from "../evidence/verify";
import { findOneRun } from "../runs/folders/find-runs";
import { readPublicKey, sealProblems } from "../runs/folders/seal-file";
import { print, printable } from "./output";

interface Options {
  json?: true;
  publicKey?: string;
}

async function verdictOf(runDir: string, { publicKey }: Options): Promise<Verdict> {
  const ofSeal = publicKey === undefined ? [] : sealProblems(runDir, readPublicKey(publicKey));
  const verdict = await verifyWithOutputs(runDir);
  return { ...verdict, ok: verdict.ok && ofSeal.length === 0, problems: [...verdict.problems, ...ofSeal] };
}

function inWords(id: string, { ok, problems, output_problems }: Verdict, { publicKey }: Options): string {
  if (ok)
    return `${id} verifies${publicKey === undefined ? "" : ", and is unchanged since it was sealed with this key"}.`;
  const messages = new Set([...problems, ...output_problems].map(({ message }) => message));
  return printable([`${id} does not verify:`, ...messages].join("\n  "));
}

export function addVerify(program: Command): void {
  program
    .command("verify")
    .description("check a run folder's evidence and outputs; needs no database")
    .argument("<run-dir>")
    .option("--json", "print {ok, problems, output_problems}")
    .option("--public-key <file>", "also check an export's seal, with the key that public-key prints")
    .action(async (path: string, options: Options) => {
      const runDir = findOneRun(path);
      const verdict = await verdictOf(runDir, options);
      process.exitCode = verdict.ok ? 0 : 1;
      await print(`${options.json ? JSON.stringify(verdict) : inWords(runIdOf(runDir), verdict, options)}\n`);
    });
}
