// A chunk's `payloads` column is a 32-bit count, a 32-byte name and a 32-bit length for each payload, and then all
// their literal bytes, packed. If the count's top bit is set, the packed bytes begin with a line of JSON that has a
// `Recipe` or null for each payload. A payload without one is its literal bytes.
import * as z from "zod";
import { bufferOf } from "../../evidence/bytes";
import type { Copy } from "./delta";
import { damaged, pack, unpack, type Bytes } from "../../db/pack";

const COUNT_BYTES = 4;
const NAME_BYTES = 32;
const HEADER_BYTES = NAME_BYTES + 4;
const HAS_RECIPES = 2 ** 31;
const IDS_A_CHUNK = 2 ** 16;

export interface StoredPayload {
  name: string;
  length: number;
  copies: readonly Copy[];
  /** What the copies leave, or the name of the file that holds that. */
  literals: Buffer | string;
  /** The payload's answer, kept apart where finding it would mean reading a whole history. */
  answer?: string | null;
}

const count = z.int().nonnegative();
const recipes = z.array(
  z
    .object({
      // The literal bytes before the copy, how many chunks back its base is, the base's index there, and the range.
      copies: z.array(z.tuple([count, count, count, count, count])),
      file: z.string().optional(),
      answer: z.string().nullable().optional(),
    })
    .nullable(),
);
type Recipe = z.infer<typeof recipes>[number];

/** Names a payload within its run. A later payload has a higher id. */
export function payloadId(position: number, index: number): number {
  return position * IDS_A_CHUNK + index;
}

export function placeOf(id: number): { position: number; index: number } {
  return { position: Math.floor(id / IDS_A_CHUNK), index: id % IDS_A_CHUNK };
}

/** The payload's bytes, if the chunk has them in one piece. */
export function wholeBytes({ copies, literals }: StoredPayload): Buffer | null {
  return copies.length === 0 && typeof literals !== "string" ? literals : null;
}

function recipeOf(payload: StoredPayload, position: number): Recipe {
  if (wholeBytes(payload) !== null && payload.answer === undefined) return null;
  let end = 0;
  return {
    copies: payload.copies.map(({ at, length, base, from }) => {
      const [gap, place] = [at - end, placeOf(base)];
      end = at + length;
      return [gap, position - place.position, place.index, from, length];
    }),
    file: typeof payload.literals === "string" ? payload.literals : undefined,
    answer: payload.answer,
  };
}

export function packPayloads(payloads: readonly StoredPayload[], position: number): Bytes {
  const made = payloads.map((payload) => recipeOf(payload, position));
  const hasRecipes = made.some((recipe) => recipe !== null);
  const headers = Buffer.allocUnsafe(COUNT_BYTES + payloads.length * HEADER_BYTES);
  let at = headers.writeUInt32BE(payloads.length + (hasRecipes ? HAS_RECIPES : 0));
  for (const { name, length } of payloads) at = headers.writeUInt32BE(length, at + headers.write(name, at, "hex"));

  const body = payloads.flatMap(({ literals }) => (typeof literals === "string" ? [] : [literals]));
  if (hasRecipes) body.unshift(Buffer.from(`${JSON.stringify(made)}\n`));
  return Buffer.concat([headers, pack(Buffer.concat(body))]);
}

export function payloadCountOf(payloads: Uint8Array): number {
  return bufferOf(payloads).readUInt32BE() % HAS_RECIPES;
}

export function payloadNamesOf(payloads: Uint8Array): string[] {
  const column = bufferOf(payloads);
  const names: string[] = [];
  for (let at = COUNT_BYTES, left = payloadCountOf(column); left > 0; at += HEADER_BYTES, left--) {
    // Reading the length first makes a damaged count throw.
    column.readUInt32BE(at + NAME_BYTES);
    names.push(column.toString("hex", at, at + NAME_BYTES));
  }
  return names;
}

/** The length of all of a chunk's payloads once they are put together. */
export function payloadBytesOf(payloads: Uint8Array): number {
  const column = bufferOf(payloads);
  let bytes = 0;
  for (let at = COUNT_BYTES, left = payloadCountOf(column); left > 0; at += HEADER_BYTES, left--)
    bytes += column.readUInt32BE(at + NAME_BYTES);
  return bytes;
}

function recipesIn(line: Buffer): Recipe[] {
  try {
    return recipes.parse(JSON.parse(line.toString()));
  } catch {
    throw damaged("a chunk does not say how its payloads are made");
  }
}

function copiesOf(recipe: Recipe | undefined, id: number, payloadLength: number): Copy[] {
  let end = 0;
  return (recipe?.copies ?? []).map(([gap, back, index, from, length]) => {
    const copy = { at: end + gap, length, base: payloadId(placeOf(id).position - back, index), from };
    end = copy.at + length;
    if (copy.base >= id || copy.base < 0 || end > payloadLength) throw damaged("a payload copies what is not there");
    return copy;
  });
}

export function unpackPayloads(payloads: Uint8Array, position: number): StoredPayload[] {
  const column = bufferOf(payloads);
  const names = payloadNamesOf(column);
  const body = unpack(column.subarray(COUNT_BYTES + names.length * HEADER_BYTES));
  const hasRecipes = column.readUInt32BE() >= HAS_RECIPES;
  let start = hasRecipes ? body.indexOf("\n") + 1 : 0;
  const made = hasRecipes ? recipesIn(body.subarray(0, start)) : [];

  return names.map((name, index) => {
    const length = column.readUInt32BE(COUNT_BYTES + index * HEADER_BYTES + NAME_BYTES);
    const copies = copiesOf(made[index], payloadId(position, index), length);
    const literalLength = copies.reduce((left, copy) => left - copy.length, length);
    const literals = made[index]?.file ?? body.subarray(start, (start += literalLength));
    return { name, length, copies, literals, answer: made[index]?.answer };
  });
}
