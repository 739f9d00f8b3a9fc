import { clip, type Fields } from "../common/fields";
import { encode, Encoded, MAX_PAYLOAD_BYTES } from "./encode";

type Member = [key: string, value: Encoded];

function join(members: Member[]): Encoded {
  const text = members.map(([key, { text }]) => `"${key}":${text}`).join(",");
  return new Encoded(
    `{${text}}`,
    members.some(([, { isCut }]) => isCut),
  );
}

function excessOf({ text }: Encoded): number {
  // A character takes three bytes at most, so few payloads need counting.
  return text.length * 3 <= MAX_PAYLOAD_BYTES ? 0 : Buffer.byteLength(text) - MAX_PAYLOAD_BYTES;
}

/** The beginning of a value, as text, and smaller by about `excess` bytes. */
function shortened({ text }: Encoded, excess: number): Encoded {
  const whole = text.startsWith('"') ? (JSON.parse(text) as string) : text;
  const share = Math.max(0, 0.99 - excess / Buffer.byteLength(text));
  return new Encoded(JSON.stringify(clip(whole, Math.floor(whole.length * share))), true);
}

/** A payload within the site's limit. `repeated` was sent before, so it is the first to go. */
export function payloadOf(fields: Fields, repeated: Fields = {}): Encoded | undefined {
  const membersOf = (given: Fields): Member[] =>
    Object.entries(given).flatMap(([key, value]) => (value === undefined ? [] : [[key, encode(value)]]));
  const members = membersOf(fields);
  const all = [...membersOf(repeated), ...members];
  if (all.length === 0) return undefined;

  let payload = join(all);
  if (excessOf(payload) > 0) payload = join(members);
  for (let excess = excessOf(payload); excess > 0; excess = excessOf(payload)) {
    const largest = members.reduce((left, right) => (right[1].text.length > left[1].text.length ? right : left));
    largest[1] = shortened(largest[1], excess);
    payload = join(members);
  }
  return payload;
}
