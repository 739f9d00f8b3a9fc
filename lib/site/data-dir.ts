import { accessSync, constants, mkdirSync } from "node:fs";
import path from "node:path";
import { messageOf, Refusal } from "../errors/refusal";
import { settings } from "./settings";

/** The path of a file in the data folder, which is made, for its owner alone, if it is missing. */
export function dataFile(name: string): string {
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
  return path.join(/* turbopackIgnore: true */ dataDir, name);
}
