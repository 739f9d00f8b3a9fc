// Finds the stretches of a payload that earlier payloads already hold.

/** `length` bytes at `at` in a payload are the same as those at `from` in the payload `base`. */
export interface Copy {
  at: number;
  length: number;
  base: number;
  from: number;
}

export interface DeltaBase {
  id: number;
  bytes: Buffer;
}

// A base is indexed by a window of 32 bytes in every 64, so any 96 bytes in common hold a whole one.
const WINDOW = 32;
const SPACING = 64;
const WINDOW_BITS = 20;

/** A shorter stretch costs less compressed than named. */
const MIN_COPY = 64;

const MAX_STRIDE = 15;

const hashesByBase = new WeakMap<Buffer, Int32Array>();

function viewOf(bytes: Buffer): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

function hashAt(view: DataView, at: number): number {
  let hash = Math.imul(view.getInt32(at, true), 0x9e3779b1);
  hash = Math.imul(hash ^ (hash >>> 15) ^ view.getInt32(at + 9, true), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13) ^ view.getInt32(at + 18, true), 0xc2b2ae35);
  return Math.imul(hash ^ (hash >>> 16) ^ view.getInt32(at + 28, true), 0x27d4eb2f);
}

function hashesOf(bytes: Buffer): Int32Array {
  let hashes = hashesByBase.get(bytes);
  if (hashes !== undefined) return hashes;
  const view = viewOf(bytes);
  hashes = new Int32Array(Math.floor((bytes.length + SPACING - WINDOW) / SPACING));
  for (let window = 0; window < hashes.length; window++) hashes[window] = hashAt(view, window * SPACING);
  hashesByBase.set(bytes, hashes);
  return hashes;
}

let scratch = new Int32Array(0);

/** Pairs of a hash and its window. Of equal windows the last base's first one stays, which has the most after it. */
function tableOf(bases: readonly DeltaBase[]): { slots: Int32Array; shift: number } {
  const all = bases.map(({ bytes }) => hashesOf(bytes));
  const bits = 33 - Math.clz32(all.reduce((sum, { length }) => sum + length, 1));
  if (scratch.length < 2 << bits) scratch = new Int32Array(2 << bits);
  const slots = scratch.fill(-1, 0, 2 << bits);
  const shift = 32 - bits;
  for (const [index, hashes] of all.entries()) {
    for (let window = hashes.length - 1; window >= 0; window--) {
      const hash = hashes[window] as number;
      slots[2 * (hash >>> shift)] = hash;
      slots[2 * (hash >>> shift) + 1] = (index << WINDOW_BITS) | window;
    }
  }
  return { slots, shift };
}

function commonLength(bytes: Buffer, at: number, base: Buffer, from: number): number {
  const most = Math.min(bytes.length - at, base.length - from);
  let length = 0;
  for (const step of [65_536, 4096, 256]) {
    const isSame = (start: number): boolean =>
      bytes.compare(base, from + start, from + start + step, at + start, at + start + step) === 0;
    while (length + step <= most && bytes[at + length + 20] === base[from + length + 20] && isSame(length))
      length += step;
  }
  while (length < most && bytes[at + length] === base[from + length]) length++;
  return length;
}

/** The copies, in order and apart. The bases go from oldest to newest. */
export function findCopies(bytes: Buffer, bases: readonly DeltaBase[]): Copy[] {
  const copies: Copy[] = [];
  if (bases.length === 0) return copies;
  const { slots, shift } = tableOf(bases);
  const view = viewOf(bytes);
  for (let at = 0, copied = 0; at + WINDOW <= bytes.length;) {
    const hash = hashAt(view, at);
    const slot = 2 * (hash >>> shift);
    const window = slots[slot] === hash ? (slots[slot + 1] as number) : -1;
    if (window !== -1) {
      const base = bases[window >>> WINDOW_BITS] as DeltaBase;
      const from = (window & (2 ** WINDOW_BITS - 1)) * SPACING;
      const ahead = commonLength(bytes, at, base.bytes, from);
      let back = 0;
      if (ahead >= WINDOW)
        while (back < at - copied && back < from && bytes[at - back - 1] === base.bytes[from - back - 1]) back++;
      if (back + ahead >= MIN_COPY) {
        copies.push({ at: at - back, length: back + ahead, base: base.id, from: from - back });
        copied = at += ahead;
        continue;
      }
    }
    // Deep in new text the search takes longer strides. An odd one still meets a window of any long stretch.
    at += Math.min(MAX_STRIDE, ((at - copied) >>> 13) | 1);
  }
  return copies;
}

/** What the copies leave of a payload, joined. */
export function literalsOf(bytes: Buffer, copies: readonly Copy[]): Buffer {
  if (copies.length === 0) return bytes;
  const ends = [0, ...copies.map(({ at, length }) => at + length)];
  return Buffer.concat(ends.map((end, index) => bytes.subarray(end, copies[index]?.at)));
}
