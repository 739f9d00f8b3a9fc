// A folder's bytes are sealed by whoever wrote them, and cannot be both kept exactly and cut or masked.
import { Refusal } from "../../errors/refusal";
import type { RunName } from "../../evidence/run-id";
import type { RunDraft } from "./draft";

export function runErased({ id }: RunName): Refusal {
  const message = `The bodies of the run ${id} were erased from this project on purpose, so its folder is not taken again. It can go into another project.`;
  return new Refusal(410, "run_erased", message);
}

export function requireWholeBytes({ head, keeping, target }: RunDraft): void {
  if (head.cut !== undefined) throw runErased(target);
  if (keeping.level === "bodies" && keeping.masker === null) return;
  const habit = keeping.level === "bodies" ? "masks text" : `stores only ${keeping.level}`;
  throw new Refusal(
    409,
    "folder_not_kept",
    `The project ${target.project} ${habit}, and a provrun folder can only be stored byte for byte, so it is refused. Send it to a project that stores bodies and masks nothing, where they can be erased later.`,
  );
}
