import type { ReactElement } from "react";
import type { ScanShare } from "@/lib/reader/scan";
import { ApiError, request } from "./api";
import { formatCount } from "./format";

interface Line<Result> {
  progress?: ScanShare;
  result?: Result;
  problem?: { status: number; code: string; detail: string };
}

/** Reads from a route that answers through `withProgress`. */
export async function readScan<Result>(
  path: string,
  signal: AbortSignal,
  onProgress: (progress: ScanShare) => void,
): Promise<Result> {
  const response = await request(path, { signal, headers: { accept: "application/x-ndjson, application/json" } });
  if (!response.headers.get("content-type")?.includes("ndjson")) return (await response.json()) as Result;
  const reader = (response.body as ReadableStream<BufferSource>).pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", next = await reader.read(); !next.done; next = await reader.read()) {
    const lines = (rest + next.value).split("\n");
    rest = lines.pop() ?? "";
    for (const { progress, result, problem } of lines.map((line) => JSON.parse(line) as Line<Result>)) {
      if (problem) throw new ApiError(problem.detail, problem.code, problem.status, problem);
      if (result !== undefined) return result;
      if (progress) onProgress(progress);
    }
  }
  throw new ApiError("The connection was lost. Trying again…", "unreachable", 0);
}

export function ScanProgress({ progress }: { progress: ScanShare | null }): ReactElement {
  const share = progress && progress.total > 0 ? progress.looked / progress.total : 0;
  return (
    <div className="mx-auto flex w-full max-w-xs flex-col gap-2 px-4 py-14 text-center">
      <p className="font-medium">Looking through the runs…</p>
      <div
        role="progressbar"
        aria-label="Runs looked through"
        aria-valuenow={Math.round(share * 100)}
        className="h-1.5 overflow-hidden rounded-full bg-hover"
      >
        <div className="h-full rounded-full bg-accent-solid transition-[width]" style={{ width: `${share * 100}%` }} />
      </div>
      <p className="text-xs text-faint tabular-nums">
        {progress && `${formatCount(progress.looked)} of ${formatCount(progress.total)}. `}A shorter time is quicker.
      </p>
    </div>
  );
}
