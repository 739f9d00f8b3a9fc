import { lstatSync, readdirSync, realpathSync, statSync, type Stats } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { messageOf, Refusal } from "../../../errors/refusal";
import { isMissing } from "../../../evidence/files";
import { byCodePoint } from "../../../json/canonical";

/** How far below or above a given path a slip of the hand can have left the runs. */
const LEVELS_SEARCHED = 3;
const FOLDERS_SEARCHED = 2000;

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw new Refusal(400, "unreadable_path", `Cannot read ${path}: ${messageOf(error)}. Check its permissions.`);
  }
}

export function isRunFolder(path: string): boolean {
  try {
    return statSync(join(path, "evidence")).isDirectory();
  } catch {
    return false;
  }
}

function hasEvents(path: string): boolean {
  return isRunFolder(path) && statOf(join(path, "evidence", "events.jsonl")) !== undefined;
}

/** The names of the folders in `path`, oldest run first. Links are left out, as provrun leaves them out. */
export function folderNamesIn(path: string): string[] {
  try {
    const entries = readdirSync(path, { withFileTypes: true });
    return entries.flatMap((entry) => (entry.isDirectory() ? entry.name : [])).sort(byCodePoint);
  } catch {
    return [];
  }
}

const foldersIn = (path: string): string[] => folderNamesIn(path).map((name) => join(path, name));

/** The run folders at most `depth` levels below `path`. */
export function runsBelow(path: string, depth: number, foldersPerLevel = Infinity): string[] {
  const runs: string[] = [];
  let folders = [path];
  for (let level = 0; level < depth && folders.length > 0; level++) {
    const children = folders.flatMap(foldersIn).slice(0, foldersPerLevel);
    folders = [];
    for (const child of children) (hasEvents(child) ? runs : folders).push(child);
  }
  return runs;
}

/** A run is known by its folder's name, which a link such as `latest` does not have. */
function unlinked(runDir: string): string {
  return lstatSync(resolve(runDir)).isSymbolicLink() ? realpathSync(runDir) : runDir;
}

function runAbove(path: string): string | undefined {
  let folder = resolve(path);
  for (let level = 0; level < LEVELS_SEARCHED; level++) if (hasEvents((folder = dirname(folder)))) return folder;
  return undefined;
}

/** The runs that a path names: a run folder, something inside one, or a runs root. It may name none yet. */
export function runsAt(path: string): { runs: string[]; isRoot: boolean } {
  if (statOf(path) === undefined) throw new Refusal(400, "no_such_path", `${path} does not exist. Check its spelling.`);
  if (hasEvents(path)) return { runs: [unlinked(path)], isRoot: false };

  const listed = foldersIn(path).filter(isRunFolder);
  if (listed.some(hasEvents)) return { runs: listed, isRoot: true };

  const above = runAbove(path);
  if (above !== undefined) return { runs: [unlinked(above)], isRoot: false };

  const roots = [...new Set(runsBelow(path, LEVELS_SEARCHED, FOLDERS_SEARCHED).map(dirname))];
  if (roots.length > 0) {
    const choices = roots.slice(0, 3).join(" or ");
    throw new Refusal(
      400,
      "not_a_run",
      `${path} is not a run or a runs root, but there are runs below it. Use ${choices}.`,
    );
  }
  return isRunFolder(path) ? { runs: [path], isRoot: false } : { runs: listed, isRoot: true };
}

export function noRunIn(what: string): Refusal {
  const remedy =
    "A run folder has evidence/events.jsonl in it, and provrun keeps its own in ~/.local/share/provrun/runs. Logs and exports can be imported too.";
  return new Refusal(400, "not_a_run", `${what} holds no run. ${remedy}`);
}

function noRunAt(path: string): Refusal {
  if (!statOf(path)?.isFile()) return noRunIn(path);
  const remedy = "If it is an archive, unpack it first; import, push and verify also read .zip, .tar and .tar.gz.";
  return new Refusal(400, "not_a_run", `${path} is a file, not a run folder. ${remedy}`);
}

export function findRunFolders(path: string): string[] {
  const { runs } = runsAt(path);
  if (runs.length === 0) throw noRunAt(path);
  return runs;
}

export function findOneRun(path: string): string {
  const { runs, isRoot } = runsAt(path);
  const [run] = runs;
  if (run === undefined) throw noRunAt(path);
  if (isRoot && runs.length > 1) {
    throw new Refusal(400, "not_a_run", `${path} holds ${runs.length} runs. Name one of them, such as ${run}.`);
  }
  return run;
}
