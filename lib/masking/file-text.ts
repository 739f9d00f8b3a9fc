export const MEDIA_TYPE = /^(?:image|audio|video)\/|\/pdf$/;

/** Masking cannot see into base64, so this masks a file of text that is not UTF-8. A zero byte means that it is no text. */
export function maskFile(mediaType: string, bytes: Buffer, mask: (text: string) => string): Buffer {
  if (MEDIA_TYPE.test(mediaType)) return bytes;
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe && bytes.length % 2 === 0 ? "utf16le" : "latin1";
  const text = bytes.toString(encoding);
  return text.includes("\0") ? bytes : Buffer.from(mask(text), encoding);
}
