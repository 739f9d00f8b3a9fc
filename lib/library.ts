// The entry of `runglass/evidence`, documented in docs/library.md.

export { isRefusal, Refusal } from "./errors/refusal";
export type { EvidenceEvent, Outcome } from "./evidence/event";
export { sha256 } from "./evidence/hash";
export { lineOf, parseLine } from "./evidence/line";
export { manifestOf } from "./evidence/manifest";
export { payloadOf } from "./evidence/payload";
export type { Problem } from "./evidence/problem";
export { Verifier, verify, verifyWithOutputs, type Closing, type PayloadFile, type Verdict } from "./evidence/verify";
export { answerOf } from "./feed/answer";
export type { DoneItem, EventItem, ReplayItem, TextItem } from "./feed/items";
export { replay } from "./feed/replay";
export { canonicalJson } from "./json/canonical";
export { parseJson } from "./json/parse";
export { stringifyJson } from "./json/stringify";
export { ExactNumber, isExactNumber, toDouble, type Json, type JsonNumber, type JsonObject } from "./json/value";
export { isLevel, LEVELS, type Level } from "./levels/level";
export { isPlainExperiment, isPlainName, isPlainSpanName } from "./levels/plain-name";
export { liveLevel, parsePolicy, type Destination, type Library, type Policy } from "./levels/policy";
export { shownAt } from "./levels/shown-at";
export type { ShownEvent } from "./levels/shown-event";
