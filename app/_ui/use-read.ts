import { useState } from "react";
import type { ScanShare } from "@/lib/reader/scan";
import { readScan } from "./scan";
import { useLoaded, type Loaded } from "./use-loaded";
import { useRepeat } from "./use-repeat";

export interface Read<Value> extends Loaded<Value> {
  /** Set while the server goes through many runs for a new address. */
  progress: ScanShare | null;
}

/** What an address of the API gives, read again after each rest. Null reads nothing. */
export function useRead<Value>(url: string | null, restMs: number | null = null): Read<Value> {
  const [round, setRound] = useState(0);
  const [scanned, setScanned] = useState<{ url: string; progress: ScanShare }>();
  const loaded = useLoaded(url && `${round} ${url}`, async (signal) => ({
    url,
    value: await readScan<Value>(url ?? "", signal, (progress) => setScanned({ url: url ?? "", progress })),
  }));
  useRepeat(loaded.loading ? null : restMs, () => setRound(round + 1));
  const loading = loaded.loading && loaded.value?.url !== url;
  return {
    ...loaded,
    value: loaded.value?.value,
    loading,
    progress: loading && scanned?.url === url ? scanned.progress : null,
  };
}
