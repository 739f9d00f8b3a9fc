const LINE_FEED = 0x0a;

/** The same memory, with Buffer's methods. */
export function bufferOf(bytes: Uint8Array): Buffer {
  return Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** The whole lines of `bytes` without their line feeds, and what follows the last line feed. Nothing is copied. */
export function splitLines(bytes: Uint8Array): { lines: Buffer[]; rest: Buffer } {
  const buffer = bufferOf(bytes);
  const lines: Buffer[] = [];
  let start = 0;
  for (let end = buffer.indexOf(LINE_FEED); end !== -1; end = buffer.indexOf(LINE_FEED, start)) {
    lines.push(buffer.subarray(start, end));
    start = end + 1;
  }
  return { lines, rest: buffer.subarray(start) };
}

/** The lines of a stream, a batch for each chunk that ends one. The last line needs no line feed. */
export async function* lineBatches(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer[]> {
  let pending: Uint8Array[] = [];
  for await (const chunk of chunks) {
    pending.push(chunk);
    if (!bufferOf(chunk).includes(LINE_FEED)) continue;
    const { lines, rest } = splitLines(Buffer.concat(pending));
    pending = [rest];
    yield lines;
  }
  const last = Buffer.concat(pending);
  if (last.length > 0) yield [last];
}
