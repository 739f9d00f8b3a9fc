import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { uploadsOfDrop } from "./dropped";

type Tree = { [name: string]: Tree | string };

function entryOf(fullPath: string, content: Tree | string) {
  const name = fullPath.split("/").at(-1) ?? "";
  if (typeof content === "string")
    return { name, fullPath, isFile: true, file: (give) => give(new File([content], name)) };
  const createReader = () => {
    const unread = Object.entries(content).map(([child, inside]) => entryOf(`${fullPath}/${child}`, inside));
    return { readEntries: (give) => give(unread.splice(0)) };
  };
  return { name, fullPath, isDirectory: true, createReader };
}

test("a dropped run goes with its hidden outputs, and no other hidden file does", async () => {
  const output = { ".gitignore": "dist", node_modules: { "a.js": "a" } };
  const runs = { ".env": "key", r1: { ".env": "key", evidence: { "events.jsonl": "{}" }, output } };
  const items = [{ webkitGetAsEntry: () => entryOf("/runs", runs), getAsFile: () => null }];
  const [upload] = uploadsOfDrop({ items } as unknown as DataTransfer);
  const sent = unzipSync(new Uint8Array(await (await upload.read()).arrayBuffer()));
  expect(Object.keys(sent)).toEqual([
    "runs/r1/evidence/events.jsonl",
    "runs/r1/output/.gitignore",
    "runs/r1/output/node_modules/a.js",
  ]);
});
