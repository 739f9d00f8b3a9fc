import { accessSync, chmodSync, constants, mkdirSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { codeOf, messageOf, Refusal } from "../errors/refusal";
import { settings } from "./settings";

/** The path of a file in the data folder. Neither need exist. */
export function dataFile(name: string): string {
  return path.join(/* turbopackIgnore: true */ settings().dataDir, name);
}

/** Makes the data folder, for its owner alone, if it is missing. */
export function makeDataDir(): void {
  const { dataDir } = settings();
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    accessSync(dataDir, constants.W_OK);
  } catch (error) {
    throw new Refusal(
      500,
      "bad_setting",
      `Cannot keep data in ${dataDir} (${messageOf(error)}). Set RUNGLASS_DATA to a folder that you can write to.`,
    );
  }
}

/** Makes an empty file for its owner alone, if it is missing. The folder may be open to all, and need not be ours. */
export function makePrivateFile(file: string): void {
  try {
    // It never opens a file that exists: closing one would drop the locks that SQLite holds on it.
    writeFileSync(file, "", { flag: "wx", mode: 0o600 });
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
}

/** Closes a file to everyone but its owner, if it exists and this process may change it. */
export function keepPrivate(file: string): void {
  try {
    const { mode } = statSync(file);
    if ((mode & 0o077) !== 0) chmodSync(file, mode & 0o700);
  } catch (error) {
    if (!["ENOENT", "EPERM", "EROFS"].includes(codeOf(error) ?? "")) throw error;
  }
}
