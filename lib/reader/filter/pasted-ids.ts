// The ids in what someone pasted into the search, from a log, a header or the address bar.
import { storable } from "../../db/sql";

const MAX_IDS = 4;

const TRACEPARENT = /\b[\da-f]{2}-([\da-f]{32})-[\da-f]{16}-[\da-f]{2}\b/gi;
const RUN_ADDRESS = /(?:\/runs|\/r)\/([^\s/?#"'`]{1,200})/g;
const LABELLED =
  /(?<![a-z])(?:trace|run|span|step|thread|session|conversation)[ ._-]?id\\?["'`]?\s?[=:]\s?\\?["'`]?([^\s"'`\\,;&]{1,200})/gi;
const ALONE = /^[\s"'`([<]*([^\s"'`]{1,200})[\s"'`.,;)\]]*$/g;
const UUID_PARTS = /^(\w{8})(\w{4})(\w{4})(\w{4})(\w{12})$/;

export interface PastedIds {
  /** Each id in every spelling that it may be stored in. */
  ids: string[];
  /** It can hardly be meant as words, so the runs that have it as an id are all that is wanted. */
  isPlainlyId: boolean;
}

/** With and without the end of a sentence or a part's number, and a hexadecimal one with and without dashes. */
function spellingsOf(pasted: string): string[] {
  const bare = pasted.replace(/[.,;:!?)\]}>]+$/, "").replace(/(?:~|%7E)\d+$/i, "");
  const hex = bare.toLowerCase().replace(/^0x/, "");
  const digits = hex.replaceAll("-", "");
  return /^[\da-f]{16,}$/.test(digits)
    ? [pasted, bare, hex, digits, digits.replace(UUID_PARTS, "$1-$2-$3-$4-$5")]
    : [pasted, bare];
}

export function pastedIdsIn(q: string): PastedIds {
  const found = (shape: RegExp): string[] => Array.from(q.matchAll(shape), ([, id = ""]) => id);
  const announced = [TRACEPARENT, RUN_ADDRESS, LABELLED].flatMap(found).slice(0, MAX_IDS);
  const alone = found(ALONE);
  // A thread's id may have spaces.
  const ids = [...announced, ...alone].flatMap(spellingsOf).concat(q.trim());
  return {
    ids: [...new Set(ids.filter(Boolean).map(storable))],
    isPlainlyId: announced.length > 0 || alone.some((id) => !/^(?:\p{L}+|\d+)[.,;:!?]*$/u.test(id)),
  };
}
