/** About how many bytes a value takes, found without writing it out. */
export function sizeOf(value: unknown): number {
  let size = 0;
  for (const pending = [value]; pending.length > 0; size += 8) {
    const next = pending.pop();
    if (typeof next === "string" || next instanceof Uint8Array) size += next.length;
    else if (typeof next === "object" && next !== null) for (const member of Object.values(next)) pending.push(member);
  }
  return size;
}
