import { useState } from "react";
import { api, ApiError } from "@/app/_ui/api";
import { projectApiPath, withQuery } from "@/app/_ui/paths";
import { messageOf } from "@/lib/errors/refusal";
import type { AddedRun, AddedRuns } from "@/lib/features/transfer/summary";
import type { Upload } from "./dropped";

/** What came of one file: its runs, or why none of it could be read. */
export interface FileResult {
  name: string;
  project: string;
  runs: AddedRun[];
  files?: AddedRuns["files"];
  error?: string;
}

export interface Importer {
  isOpen: boolean;
  setOpen(isOpen: boolean): void;
  isBusy: boolean;
  results: FileResult[];
  add(project: string, files: readonly Upload[]): Promise<void>;
}

async function upload(project: string, { read }: Upload): Promise<Omit<FileResult, "name" | "project">> {
  try {
    const file = await read();
    return await api<AddedRuns>("POST", withQuery(`${projectApiPath(project)}/archives`, { name: file.name }), file);
  } catch (error) {
    const isEachRefused = error instanceof ApiError && error.code === "runs_refused";
    return isEachRefused ? (error.problem as AddedRuns) : { runs: [], error: messageOf(error) };
  }
}

/** The list holds this, so that the results outlast the empty page on which the first file was dropped. */
export function useImport(): Importer {
  const [isOpen, setIsOpen] = useState(false);
  const [waiting, setWaiting] = useState(0);
  const [results, setResults] = useState<FileResult[]>([]);

  async function add(project: string, files: readonly Upload[]): Promise<void> {
    if (files.length === 0) return;
    if (waiting === 0) setResults([]);
    setIsOpen(true);
    setWaiting((count) => count + files.length);
    for (const dropped of files) {
      const result = { ...(await upload(project, dropped)), name: dropped.name, project };
      setResults((earlier) => [...earlier, result]);
      setWaiting((count) => count - 1);
    }
  }
  return { isOpen, setOpen: setIsOpen, isBusy: waiting > 0, results, add };
}
