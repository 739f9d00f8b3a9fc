// Which files at a path may be logs or exports. No other is ever opened, unless a log points to it.
import { readdirSync, realpathSync, statSync, type Dirent } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { MAX_PAYLOAD_BYTES } from "../../../errors/limits";
import { fileBytes } from "../../../evidence/files";
import { byCodePoint } from "../../../json/canonical";
import type { ReadBeside } from "../../../sources/files/item";
import { isAgentHome, isLogFolder, isLogName, isPartOfLog, isSkipped } from "../../../sources/files/layout";
import { isRunFolder, statOf } from "../folder/find-runs";

const GROWING = /\.(?:jsonl|ndjson)$|^(?:trajectory|traces?)\b.*\.json$/i;
const AMONG_LOGS = /[/\\]\.(?:claude|codex)[/\\](?:projects|(?:archived_)?sessions)\b/;

export interface FoundFile {
  path: string;
  /** The folder that was named. What a file points to is read only inside it. */
  root: string;
  /** The user named it, and not just a folder above it. */
  isNamed: boolean;
}

export interface FileSearch {
  /** Takes only the files whose names are those of logs. */
  onlyLogs?: boolean;
  /** The folders that need no second look, which this search adds to. */
  runFolders?: Set<string>;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((left, right) => byCodePoint(left.name, right.name));
  } catch {
    return [];
  }
}

/** Links are not followed. */
function* filesIn(folder: string, search: FileSearch, isInHome: boolean): Generator<string> {
  const entries = entriesOf(folder);
  const isHome = isAgentHome(basename(resolve(folder)), (...path) =>
    (path.length === 0 ? entries : entriesOf(join(folder, ...path))).map(nameOf),
  );
  for (const entry of entries) {
    const { name } = entry;
    const path = join(folder, name);
    if (isSkipped(name) || isPartOfLog(name) || (isHome && !isLogFolder(name)) || search.runFolders?.has(path))
      continue;
    if (entry.isDirectory() && isRunFolder(path)) search.runFolders?.add(path);
    else if (entry.isDirectory()) yield* filesIn(path, search, isInHome || isHome);
    else if (!entry.isFile()) continue;
    else if (isInHome ? isLogName(name) : !search.onlyLogs || GROWING.test(name)) yield path;
  }
}

const nameOf = ({ name }: Dirent): string => name;

export function findFiles(path: string, search: FileSearch = {}): FoundFile[] {
  const stat = statOf(path);
  if (stat === undefined || isRunFolder(path)) return [];
  const below = (folder: string, root: string, isInHome: boolean): FoundFile[] =>
    Array.from(filesIn(folder, search, isInHome), (file) => ({ path: file, root, isNamed: false }));
  if (stat.isDirectory()) return below(path, path, AMONG_LOGS.test(resolve(path)));
  // A session's sub-agents are in a folder of its name.
  const subagents = path.endsWith(".jsonl")
    ? below(join(path.slice(0, -".jsonl".length), "subagents"), dirname(path), true)
    : [];
  return [{ path, root: dirname(path), isNamed: true }, ...subagents];
}

export function readerBeside({ path, root }: FoundFile): ReadBeside {
  return (pointer) => {
    try {
      const inside = relative(root, resolve(dirname(path), pointer));
      const file = join(realpathSync(root), inside);
      if (inside.split(sep).includes("..") || realpathSync(file) !== file) return undefined;
      const bytes = statSync(file).size > MAX_PAYLOAD_BYTES / 2 ? undefined : fileBytes(file);
      return bytes instanceof Buffer ? bytes : undefined;
    } catch {
      return undefined;
    }
  };
}
