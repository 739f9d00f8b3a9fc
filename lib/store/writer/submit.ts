import type { Ack, Command } from "../commands/command";
import type { RunTarget } from "../draft/draft";
import { writerThreads } from "../../site/writer-threads";

/** Changes one run, and resolves once that is committed. */
export async function submit<Given extends Command>(target: RunTarget, command: Given): Promise<Ack<Given>> {
  const { delegate } = writerThreads();
  if (delegate !== undefined) return delegate("submit", [target, command]) as Promise<Ack<Given>>;
  return (await import("./queue")).enqueue(target, command);
}
