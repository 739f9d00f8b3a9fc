// Pure, so that the invitation form shows what the server will read.
import { Refusal } from "../errors/refusal";

export const MAX_ADDRESSES = 500;

const SEPARATORS = /[\s,;:|<>()[\]"“”„«»、，；：（）]+/u;
const ADDRESS =
  /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.+'=%&#-]*@(?:[\p{L}\p{N}][\p{L}\p{M}\p{N}-]*\.)+\p{L}[\p{L}\p{M}\p{N}-]+$/u;

export interface AddressList {
  /** In lower case, each once, in the order given. */
  addresses: string[];
  /** Lines with words but no address, such as a header, so that a person who was left out is noticed. */
  skipped: string[];
}

/** Without the quotes, the bullet or the full stop that stood around it. */
function bare(word: string): string {
  return word
    .replaceAll("’", "'")
    .replace(/^['‘`*•-]+/u, "")
    .replace(/(?<!['`*.。])['`*.。]+$/u, "");
}

/** Reads the addresses in what people paste: a column or rows of a spreadsheet, a mail's recipients, a typed list. */
export function readAddressList(text: string): AddressList {
  const addresses = new Set<string>();
  const skipped: string[] = [];
  // Mail and chat programs wrap addresses in invisible marks.
  const lines = text
    .normalize("NFC")
    .replace(/\p{Cf}/gu, "")
    .split(/\r\n|[\r\n\u2028\u2029]/);
  for (const [index, line] of lines.entries()) {
    const words = line.split(SEPARATORS).filter((word) => word.includes("@"));
    if (words.length === 0 && /\p{L}/u.test(line)) skipped.push(line.trim().slice(0, 100));
    for (const word of words) {
      const address = bare(word).toLowerCase();
      if (address.length > 254 || !ADDRESS.test(address))
        throw new Refusal(
          400,
          "bad_address",
          `"${word.slice(0, 100)}" on line ${index + 1} is not a whole email address. Correct it or take it out.`,
        );
      addresses.add(address);
    }
  }
  if (addresses.size === 0)
    throw new Refusal(400, "no_address", "This holds no email address. Give one or more, such as name@example.com.");
  if (addresses.size > MAX_ADDRESSES)
    throw new Refusal(
      413,
      "too_many_addresses",
      `This holds ${addresses.size} addresses. Invite at most ${MAX_ADDRESSES} at a time.`,
    );
  return { addresses: [...addresses], skipped };
}
