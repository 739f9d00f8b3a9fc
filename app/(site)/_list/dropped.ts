// What was dropped or chosen, as files to upload. Files that may belong together go in one archive.
import { formatBytes, plural } from "@/app/_ui/format";
import { MAX_REQUEST_BYTES } from "@/lib/errors/limits";
import { isAgentHome, isArchiveName, isLogFolder, isLogName, isPartOfLog, isSkipped } from "@/lib/sources/files/layout";

export interface Upload {
  name: string;
  read(): Promise<File>;
}

type Named = [path: string, file: File];

async function childrenOf(folder: FileSystemEntry): Promise<FileSystemEntry[]> {
  const reader = (folder as FileSystemDirectoryEntry).createReader();
  const entries: FileSystemEntry[] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return entries;
    entries.push(...some);
  }
}

async function namedOf(entry: FileSystemEntry): Promise<Named> {
  const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
  return [entry.fullPath.slice(1), file];
}

async function* allFilesIn(entry: FileSystemEntry): AsyncGenerator<Named> {
  if (entry.isFile) yield await namedOf(entry);
  else for (const child of await childrenOf(entry)) yield* allFilesIn(child);
}

async function isRun(children: readonly FileSystemEntry[]): Promise<boolean> {
  const evidence = children.find(({ name, isDirectory }) => isDirectory && name === "evidence");
  return evidence !== undefined && (await childrenOf(evidence)).some(({ name }) => name === "events.jsonl");
}

/** Of a coding agent's own folder only the logs leave the machine, since it holds credentials too. */
async function* filesIn(entry: FileSystemEntry, isInHome: boolean): AsyncGenerator<Named> {
  if (entry.isFile) {
    if (isInHome && !isLogName(entry.name) && !entry.fullPath.split("/").some(isPartOfLog)) return;
    yield await namedOf(entry);
    return;
  }
  const children = await childrenOf(entry);
  // A run is checked against every file that it recorded, hidden ones too.
  if (!isInHome && (await isRun(children))) {
    for (const child of children) if (["evidence", "output"].includes(child.name)) yield* allFilesIn(child);
    return;
  }
  const listed = new Map([["", children]]);
  for (const child of children)
    if (child.isDirectory && isLogFolder(child.name)) listed.set(child.name, await childrenOf(child));
  const isHome = isAgentHome(entry.name, (folder = "") => (listed.get(folder) ?? []).map(({ name }) => name));
  for (const child of children)
    if (!isSkipped(child.name) && (!isHome || isLogFolder(child.name))) yield* filesIn(child, isInHome || isHome);
}

async function packed(name: string, files: AsyncIterable<Named> | Iterable<Named>): Promise<File> {
  const contents: Record<string, Uint8Array> = Object.create(null);
  let bytes = 0;
  for await (const [path, file] of files) {
    if ((bytes += file.size) > MAX_REQUEST_BYTES)
      throw new Error(
        `It holds more than ${formatBytes(MAX_REQUEST_BYTES)}. Send it with "runglass push", which has no such limit.`,
      );
    contents[path] = new Uint8Array(await file.arrayBuffer());
  }
  const { zipSync } = await import("fflate");
  return new File([zipSync(contents, { level: 0 }) as Uint8Array<ArrayBuffer>], `${name}.zip`);
}

export function uploadsOfFiles(files: readonly File[]): Upload[] {
  const loose = files.filter(({ name }) => !isArchiveName(name));
  const alone = loose.length > 1 ? files.filter((file) => !loose.includes(file)) : files;
  const name = plural(loose.length, "file");
  const together = {
    name,
    read: () =>
      packed(
        name,
        loose.map((file): Named => [file.name, file]),
      ),
  };
  return [
    ...alone.map((file) => ({ name: file.name, read: async () => file })),
    ...(loose.length > 1 ? [together] : []),
  ];
}

/** Call it during the event, after which a browser gives nothing. */
export function uploadsOfDrop({ items }: DataTransfer): Upload[] {
  const dropped = [...items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const folders = dropped.flatMap(({ entry }) => (entry?.isDirectory ? entry : []));
  return [
    ...uploadsOfFiles(dropped.flatMap(({ entry, file }) => (entry?.isDirectory || file === null ? [] : file))),
    ...folders.map((entry) => ({ name: entry.name, read: () => packed(entry.name, filesIn(entry, false)) })),
  ];
}
