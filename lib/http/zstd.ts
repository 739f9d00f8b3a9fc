/** Null if the bytes are damaged or inflate to more than `size`, which the decoder does not tell apart. Node 20 has no zstd. */
export async function inflateZstd(bytes: Uint8Array, size: number): Promise<Buffer | null> {
  const decoder = new (await import("zstddec")).ZSTDDecoder();
  await decoder.init();
  const { buffer, byteOffset, length } = decoder.decode(bytes, size);
  return length === 0 ? null : Buffer.from(buffer, byteOffset, length);
}
