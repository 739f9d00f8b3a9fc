import { Readable } from "node:stream";
import { ZipFile } from "yazl";
import type { ExportedFile } from "./export";

async function fill(zip: ZipFile, files: AsyncIterable<ExportedFile>, output: Readable): Promise<void> {
  for await (const { path, content } of files) {
    if (output.destroyed) return;
    const source = Readable.from(content, { objectMode: false });
    // One file at a time, at the reader's pace, so that memory does not grow with the run.
    await new Promise<void>((resolve, reject) => {
      output.once("close", resolve);
      source.once("error", reject).once("end", () => {
        output.off("close", resolve);
        resolve();
      });
      zip.addReadStream(source, path, { compressionLevel: 1 });
    });
  }
  zip.end();
}

export function zipOf(files: AsyncIterable<ExportedFile>): Readable {
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  zip.on("error", (error: Error) => output.destroy(error));
  fill(zip, files, output).catch((error: Error) => output.destroy(error));
  return output;
}
