// How a run folder reaches a store. `import` and `serve --runs` make these calls in one process, and `push` over HTTP.
import * as z from "zod";
import { MIB } from "../../../errors/limits";

export const MAX_BATCH_LINES = 256;
export const BATCH_BYTES = 2 * MIB;
export const MAX_FOLDERS_ASKED = 1000;

const bytes = z.codec(z.string().describe("Base64."), z.custom<Buffer>(Buffer.isBuffer), {
  decode: (text) => Buffer.from(text, "base64"),
  encode: (buffer) => buffer.toString("base64"),
});
const hash = z.string().regex(/^[0-9a-f]{64}$/, "must be a SHA-256 in lowercase hex");
const size = z.int().min(0);

export function isStorablePath(path: string): boolean {
  const [folder, ...segments] = path.split("/");
  return (
    (folder === "output" || folder === "payloads") &&
    segments.length > 0 &&
    Buffer.byteLength(path) <= 1024 &&
    path.isWellFormed() &&
    !path.includes("\0") &&
    !path.split(/[/\\]/).some((segment) => segment === "" || segment === "." || segment === "..")
  );
}

const filePath = z.string().refine(isStorablePath, 'must be a plain path under "output/" or "payloads/"');
const stretch = z.object({ path: filePath, offset: size, bytes });
const logStart = z.object({ bytes: size, sha256: hash }).describe("The first bytes of events.jsonl, and their hash.");
const problems = z.array(z.object({ code: z.string(), line: z.number().optional(), message: z.string().optional() }));

export const CALLS = {
  status: {
    request: z.object({}),
    reply: z.object({ bytes: size, evidence: z.enum(["open", "sealed", "broken"]).nullable(), url: z.string() }),
  },
  /** Shows that the folder begins as the stored part does. If not, an open part of the same writer is discarded. */
  resume: {
    request: z.object({ writer: hash, log: logStart }),
    reply: z.object({ files: z.array(z.tuple([z.string(), size])) }),
  },
  append: {
    request: z.object({
      writer: hash,
      from: size.describe("Where in events.jsonl these lines begin."),
      prev: hash.nullable().describe("The hash of the line before them."),
      lines: bytes,
      payloads: z.array(z.tuple([hash, bytes])).max(MAX_BATCH_LINES),
      files: z.array(stretch).max(MAX_BATCH_LINES),
      whole: z.boolean().describe("The folder is complete, so the run stays out of sight until it is sealed."),
    }),
    reply: z.object({}),
  },
  seal: {
    request: z.object({
      log: logStart,
      manifest: bytes,
      links: z.array(z.string()).describe("Outputs that are not files."),
    }),
    reply: z.object({ problems, output_problems: problems }),
  },
  /** The folder can never be sent whole, so what is stored of it goes, unless that is in sight. */
  abandon: { request: z.object({ writer: hash }), reply: z.object({}) },
  /** Compares a folder with a closed part. A sound copy of a broken part takes its place. */
  compare: {
    request: z.object({ log: logStart, size, manifest: bytes, verifies: z.boolean() }),
    reply: z.object({ discarded: z.boolean(), wanted: z.array(z.string()).describe("Outputs to mend.") }),
  },
  /** Sends a stretch of an output that a sealed part lacks or holds wrongly. With none, checks its outputs again. */
  mend: { request: z.object({ file: stretch.nullable() }), reply: z.object({}) },
};

export const closedCall = {
  request: z.object({ folders: z.array(z.string().max(300)).max(MAX_FOLDERS_ASKED) }),
  reply: z.object({ closed: z.array(z.string()) }),
};

export type FileStretch = z.output<typeof stretch>;
export type CallName = keyof typeof CALLS;
export type Ask<Name extends CallName> = z.output<(typeof CALLS)[Name]["request"]>;
export type CallReply<Name extends CallName> = z.output<(typeof CALLS)[Name]["reply"]>;

export type FolderDestination = {
  [Name in CallName]: (folder: string, request: Ask<Name>) => Promise<CallReply<Name>>;
} & {
  /** Those of the folders that need never be sent again. */
  closed(folders: string[]): Promise<string[]>;
};
