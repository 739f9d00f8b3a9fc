// Where the formats keep their files. The browser uses this too, to leave out of a dropped folder what is no log.
const LOG_FOLDERS = ["projects", "sessions", "archived_sessions"];
const HOMES = [".claude", ".codex"];
const SIGNS_OF_HOME = ["history.jsonl", ".credentials.json", "auth.json", "settings.json"];

export const MEDIA_FILE = /\.(?:png|jpe?g|gif|webp|wav|mp3|ogg|flac|m4a)$/i;

export function isLogFolder(name: string): boolean {
  return LOG_FOLDERS.includes(name);
}

/** In an agent's own folder. Codex compresses its old logs. */
export function isLogName(name: string): boolean {
  return /\.jsonl(?:\.\w+)?$/.test(name);
}

/** Whether a folder is one such as ~/.claude, with settings and credentials beside the logs. `list` gives names in it. */
export function isAgentHome(name: string, list: (...path: string[]) => string[]): boolean {
  const names = list();
  const hasIn = (folder: string, shape: RegExp): boolean =>
    names.includes(folder) && list(folder).some((each) => shape.test(each));
  return (
    HOMES.includes(name) ||
    names.filter((each) => SIGNS_OF_HOME.includes(each) || isLogFolder(each)).length > 1 ||
    // Named after a path, and after a year.
    hasIn("projects", /^(?:-|[A-Za-z]--)/) ||
    hasIn("sessions", /^\d{4}$/)
  );
}

export function isSkipped(name: string): boolean {
  return (name.startsWith(".") && !HOMES.includes(name)) || name === "node_modules";
}

/** A session that was opened and left has a log, and Langfuse writes a file for each period, even with nothing in it. */
export function mayBeBlank(path: string): boolean {
  return /\.jsonl$|(?:^|[/\\])\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d\.(?:jsonl?|csv)(?:\.gz)?$/.test(path);
}

/** A file or folder that belongs to a log, and is read only when the log points to it. */
export function isPartOfLog(name: string): boolean {
  return ["tool-results", "custom-title.json"].includes(name) || name.endsWith(".meta.json") || MEDIA_FILE.test(name);
}

export function isArchiveName(name: string): boolean {
  return /\.(?:zip|tar|tar\.gz|tgz)$/i.test(name);
}
