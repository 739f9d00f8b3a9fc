import type { Command } from "commander";
import { messageOf } from "../errors/refusal";
import type { Diagnosis } from "./doctor-checks";
import { print, printable } from "./output";

async function doctor(): Promise<void> {
  const failed = new Set<string>();
  for (const { name, needs, check } of (await import("./doctor-checks")).CHECKS) {
    const cause = needs.find((needed) => failed.has(needed));
    const { verdict, text }: Diagnosis =
      cause === undefined
        ? await check().catch((error: unknown) => ({ verdict: "FAIL", text: messageOf(error) }))
        : { verdict: "skip", text: `Put the ${cause} right first.` };
    if (verdict === "FAIL") failed.add(name);
    await print(`${verdict.padEnd(6)}${name.padEnd(12)}${printable(text)}\n`);
  }
  if (failed.size > 0) process.exitCode = 1;
}

export function addDoctor(program: Command): void {
  program.command("doctor").description("check the settings, database, secrets, bucket and public URL").action(doctor);
}
