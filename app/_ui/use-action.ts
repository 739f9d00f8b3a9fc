import { useState } from "react";
import { messageOf } from "@/lib/errors/refusal";

export interface Action<Args extends unknown[]> {
  run: (...args: Args) => Promise<void>;
  busy: boolean;
  error: string | null;
}

/** Runs something for a button or a form, and keeps whether it is under way and why it last failed. */
export function useAction<Args extends unknown[]>(work: (...args: Args) => Promise<unknown>): Action<Args> {
  const [state, setState] = useState<{ busy: boolean; error: string | null }>({ busy: false, error: null });
  async function run(...args: Args): Promise<void> {
    setState({ busy: true, error: null });
    try {
      await work(...args);
      setState({ busy: false, error: null });
    } catch (error) {
      setState({ busy: false, error: messageOf(error) });
    }
  }
  return { run, ...state };
}
