export const FILE_SOURCES = ["claude-code", "codex", "atif", "otlp-file", "langfuse", "langsmith-file"] as const;
export const SOURCES = ["provrun", "runglass", "proviras", "otlp", "langsmith", ...FILE_SOURCES] as const;

export type FileSource = (typeof FILE_SOURCES)[number];
export type Source = (typeof SOURCES)[number];

/** How a source behaves. The store asks for these, and never for a source's name. */
export interface Traits {
  /** Finished lines of a log that the sender seals itself, a run's own events, or steps to make a run of. */
  sends: "lines" | "events" | "steps";
  /** False where a finished root may come before its children, and only a closing request says how the run went. */
  endsWithRoot: boolean;
  /** The root may be in another service, and never come. */
  mayLackRoot: boolean;
  mayOmitToolNames: boolean;
  /** An application may send all of its traces this way, health checks included. */
  carriesOtherTraces: boolean;
  /** A score or a record may name a step and not its run. */
  namesStepsAlone?: true;
  /** Its client may send a second copy of a run as an OpenTelemetry trace. */
  mayBeEchoed?: true;
  /** A run is a whole session, which people often leave in the middle of a turn. Its answer is the last that it gave. */
  isSession?: true;
  /** Its runs are read from files, which may be history of any age, so they set off no alerts. */
  isImported: boolean;
}

const USUAL = {
  endsWithRoot: true,
  mayLackRoot: false,
  mayOmitToolNames: false,
  carriesOtherTraces: false,
  isImported: false,
};
const IMPORTED = { ...USUAL, sends: "steps", isImported: true } as const;

export const TRAITS: Readonly<Record<Source, Traits>> = {
  provrun: { ...USUAL, sends: "lines" },
  runglass: { ...USUAL, sends: "events" },
  proviras: { ...USUAL, sends: "steps", endsWithRoot: false, mayOmitToolNames: true },
  otlp: { ...USUAL, sends: "steps", mayLackRoot: true, carriesOtherTraces: true },
  langsmith: { ...USUAL, sends: "steps", namesStepsAlone: true, mayBeEchoed: true },
  "claude-code": { ...IMPORTED, isSession: true },
  codex: { ...IMPORTED, isSession: true },
  atif: { ...IMPORTED, isSession: true },
  "otlp-file": { ...IMPORTED, mayLackRoot: true, carriesOtherTraces: true },
  langfuse: IMPORTED,
  "langsmith-file": { ...IMPORTED, mayLackRoot: true },
};

/** Whether a run's lines are its sender's own bytes, which the store keeps exactly. */
export function sendsLines(source: string): boolean {
  return TRAITS[source as Source].sends === "lines";
}
