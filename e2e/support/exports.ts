import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { unzipSync } from "fflate";
import { verifyWithOutputs } from "@/lib/evidence/verify";
import { readPublicKeys, sealProblems } from "@/lib/features/transfer/archive/seal-file";
import { runPath, type Client } from "./client";
import { scratchDir } from "./command";

/** Checks each part of an export in `root`, as `runglass verify --public-key` does. */
export async function faultsOfParts(root: string, publicKey: string) {
  const keyFile = path.join(scratchDir(), "site.pem");
  writeFileSync(keyFile, publicKey);
  const faults: string[] = [];
  for (const dir of readdirSync(root).map((part) => path.join(root, part))) {
    const { problems, output_problems } = await verifyWithOutputs(dir);
    faults.push(
      ...[...problems, ...output_problems, ...sealProblems(dir, readPublicKeys(keyFile))].map(({ message }) => message),
    );
  }
  return faults;
}

/** Downloads a run, and checks each of its parts. */
export async function checkExport(reader: Client, publicKey: string, id: string, project?: string) {
  const root = scratchDir();
  const files = unzipSync(await (await reader.fetch(`${runPath(id, project)}/export`)).bytes());
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    writeFileSync(path.join(root, name), bytes);
  }
  const text = Object.keys(files).join() + Buffer.concat(Object.values(files)).toString();
  return { faults: await faultsOfParts(root, publicKey), text };
}
