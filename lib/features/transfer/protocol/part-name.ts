import { Refusal } from "../../../errors/refusal";
import { ID_PATTERN, ID_RULE } from "../../../evidence/id";

export interface PartName {
  id: string;
  part: number;
}

/** A folder holds part 1 of the run that it is named after, or as `<id>~2` a later part. */
export function partNameOf(folderName: string): PartName {
  const [, id = folderName, part = "1"] = /^(.*)~([2-9]|[1-9]\d{1,5})$/.exec(folderName) ?? [];
  return { id, part: Number(part) };
}

export function checkedPartName(folderName: string): PartName {
  const name = partNameOf(folderName);
  if (ID_PATTERN.test(name.id)) return name;
  const message = `"${folderName}" is not a run id, which ${ID_RULE}. Give the folder its first name again: the run_id in its events.`;
  throw new Refusal(400, "bad_run_id", message);
}
