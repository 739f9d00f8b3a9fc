// Prisma's client has a graph of the arguments that it takes, whose edges are keyed by an index into a list of names.
// V8 stores an object with small integer keys as an array, which makes each of the 2,000 nodes 5 KiB, on every thread.
// With keys past 1,024 it uses a hash table, so the edges are pointed at a second copy of the names.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import protobuf from "protobufjs/minimal.js";

const SPARSE_FROM = 1024;
const GRAPH = /(?<=config\.parameterizationSchema = \{\s+strings: )JSON\.parse\((".+")\),\s+graph: "([\w-]+)"/;

function withEdgesMoved(graph: Buffer, offset: number): Buffer {
  const reader = protobuf.Reader.create(graph);
  const [inputs, outputs, roots] = [reader.uint32(), reader.uint32(), reader.uint32()];
  const pieces: Uint8Array[] = [];
  let copied = 0;
  for (let node = 0; node < inputs + outputs; node++) {
    for (let edges = reader.uint32(); edges > 0; edges--) {
      pieces.push(graph.subarray(copied, reader.pos), new protobuf.Writer().uint32(reader.uint32() + offset).finish());
      copied = reader.pos;
      if (node < inputs) reader.skip(2).skip().skip().skip(1);
      else reader.skip().skip();
    }
  }
  for (let root = 0; root < roots; root++) reader.skip().skip().skip();
  assert.equal(reader.pos, graph.length, "Prisma has changed the layout of its parameter graph.");
  return Buffer.concat([...pieces, graph.subarray(copied)]);
}

/** Rewrites the generated client in `folder`. */
export function makeGraphSparse(folder: string): void {
  const file = `${folder}/internal/class.ts`;
  const code = readFileSync(file, "utf8");
  const [, literal, graph] = GRAPH.exec(code) ?? [];
  assert.ok(literal && graph, `Prisma no longer writes its parameter graph to ${file}.`);
  const names = JSON.parse(JSON.parse(literal) as string) as string[];
  const strings = [...names, ...Array<string>(SPARSE_FROM).fill(""), ...names];
  const moved = withEdgesMoved(Buffer.from(graph, "base64url"), names.length + SPARSE_FROM);
  writeFileSync(
    file,
    code.replace(GRAPH, () => `${JSON.stringify(strings)}, graph: "${moved.toString("base64url")}"`),
  );
}
