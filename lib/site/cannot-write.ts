import { isDiskFull } from "../errors/disk-full";
import { codeOf, messageOf, Refusal } from "../errors/refusal";

const NOT_WRITABLE = ["EACCES", "EPERM", "EROFS", "EEXIST", "ENOTDIR"];

/** Says which folder a write failed in, as neither the system nor SQLite does. Any other error is given back as it is. */
export function cannotWrite(folder: string, error: unknown): unknown {
  if (isDiskFull(error))
    return new Refusal(503, "disk_full", `The disk of ${folder} is full. Make room on it, or use another disk.`);
  if (!NOT_WRITABLE.includes(codeOf(error) ?? "")) return error;
  return new Refusal(500, "not_writable", `Cannot write in ${folder} (${messageOf(error)}). Choose another folder.`);
}
