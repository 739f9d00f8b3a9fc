// What a coding agent's tool call does, by the names and arguments that the common agents use.
import { asArray, asObject, asString, type Json } from "../../json/value";

/** A change to one file: the text before and after, or lines that begin with "+", "-", " " or "@@". */
export type Edit = { path: string; note?: "new file" | "deleted" | "written" } & (
  { before: string; after: string } | { lines: string[] }
);

export type Action =
  { type: "command"; command: string } | { type: "read"; path: string } | { type: "edit"; edits: Edit[] };

const SHELLS =
  /^(?:bash|powershell|(?:local_|run_)?shell|(?:shell|exec|bash|run_shell|execute)_command|execute_bash)$/i;
const READERS = /^(?:read|read_file|notebookread)$/i;
const EDITORS = /^(?:edit|multiedit|notebookedit|write|write_file|edit_file|str_replace_(?:based_edit_tool|editor))$/i;
const FILE_HEADER = /^\*\*\* (Add|Update|Delete) File: (.+)$/;
const NOTES = { Add: "new file", Update: undefined, Delete: "deleted" } as const;

function commandOf(given: Json | undefined): string | null {
  if (!Array.isArray(given)) return asString(given);
  const words = given.flatMap((word) => asString(word) ?? []);
  if (words.length === 3 && /^-l?c$/.test(words[1] ?? "")) return words[2] ?? null;
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}

/** Codex's own patch format. */
function editsOfPatch(patch: string): Edit[] {
  const edits: (Edit & { lines: string[] })[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const [, verb, path] = FILE_HEADER.exec(line) ?? [];
    if (path !== undefined) edits.push({ path, note: NOTES[verb as keyof typeof NOTES], lines: [] });
    else if (line.startsWith("*** Move to: ")) edits.at(-1)?.lines.push(`@@ ${line.slice(4)}`);
    else if (/^[-+ @]/.test(line)) edits.at(-1)?.lines.push(line);
  }
  return edits;
}

function editsOf(path: string, args: Json | undefined): Edit[] {
  const { edits, content, file_text: created, new_source: cell } = asObject(args);
  const whole = asString(content ?? created ?? cell);
  if (whole !== null) return [{ path, note: "written", before: "", after: whole }];
  return (edits === undefined ? [args] : asArray(edits)).flatMap((edit) => {
    const fields = asObject(edit);
    const [before, after] = [fields.old_string ?? fields.old_str, fields.new_string ?? fields.new_str];
    return typeof before === "string" && typeof after === "string" ? [{ path, before, after }] : [];
  });
}

export function actionOf(tool: string | null | undefined, args: Json | undefined): Action | null {
  if (!tool) return null;
  const fields = asObject(args);
  const path = asString(fields.file_path ?? fields.notebook_path ?? fields.path);
  let edits: Edit[] = [];
  if (SHELLS.test(tool)) {
    const command = commandOf(fields.command ?? fields.cmd ?? fields.keystrokes);
    if (!command) return null;
    if (!/^apply_patch\b/.test(command)) return { type: "command", command };
    edits = editsOfPatch(command);
  } else if (tool === "apply_patch") edits = editsOfPatch(asString(fields.input ?? fields.patch ?? args) ?? "");
  else if (path !== null && READERS.test(tool)) return { type: "read", path };
  else if (path !== null && EDITORS.test(tool)) edits = editsOf(path, args);
  return edits.length === 0 ? null : { type: "edit", edits };
}
