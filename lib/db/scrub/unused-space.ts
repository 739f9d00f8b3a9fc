// SQLite zeroes a row that is deleted. But where it has moved rows between pages, copies stay in the space that a page
// no longer uses. The layout is that of "B-tree Pages" in https://www.sqlite.org/fileformat2.html.

/** The size of the header of each type of b-tree page: interior and leaf, of an index and of a table. */
const HEADER_BYTES: Partial<Record<number, number>> = { 2: 12, 5: 12, 10: 8, 13: 8 };

/** Any other page begins with a page number, whose first byte is below every type as long as it is under this. */
export const MAX_PAGES = 2 ** 25;

/** The gap between a b-tree page's cell pointers and its cells, and the insides of its free blocks. */
function unusedRanges(page: Buffer): [from: number, to: number][] {
  // The first page begins with the file's header, and holds only the schema.
  const header = HEADER_BYTES[page.readUInt8(0)];
  if (header === undefined) return [];
  const cellsAt = page.readUInt16BE(5) || 65_536;
  const ranges: [number, number][] = [[header + 2 * page.readUInt16BE(3), cellsAt]];
  for (let block = page.readUInt16BE(1), end = cellsAt; block !== 0; block = page.readUInt16BE(block)) {
    if (block < end || block + 4 > page.length) return [];
    end = block + page.readUInt16BE(block + 2);
    ranges.push([block + 4, end]);
  }
  return ranges.every(([from, to]) => from <= to && to <= page.length) ? ranges : [];
}

const ZEROS = Buffer.alloc(65_536);

/** Zeroes a page's unused space in place, and says whether anything was there. */
export function zeroUnused(page: Buffer): boolean {
  const dirty = unusedRanges(page).filter(([from, to]) => page.compare(ZEROS, 0, to - from, from, to) !== 0);
  for (const [from, to] of dirty) page.fill(0, from, to);
  return dirty.length > 0;
}
