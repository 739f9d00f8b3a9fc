import { isRefusal } from "../../../errors/refusal";
import type { Fields } from "../../../sources/files/item";
import type { RecordFile } from "./records";

export type OnFault = (path: string, fault: string) => void;

/** What `read` makes of each new record of a file. One that cannot be read is told, and the others go on. */
export async function* eachRecord<Made>(
  file: RecordFile,
  grows: boolean,
  read: (record: Fields) => Iterable<Made>,
  onFault: OnFault,
): AsyncGenerator<Made> {
  const tell = (place: string, fault: string): void => onFault(file.path, `At ${place}: ${fault}`);
  try {
    for await (const entry of file.read()) {
      try {
        if ("fault" in entry) tell(entry.place, entry.fault);
        else yield* read(entry.record);
      } catch (error) {
        if (!isRefusal(error)) throw error;
        tell(entry.place, error.message);
      }
    }
    const end = file.endFault(grows);
    if (end !== undefined && "fault" in end) tell(end.place, end.fault);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    onFault(file.path, error.message);
  }
}
