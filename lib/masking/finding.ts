export const REMOVED = "[credential removed]";

/** The first thing that is no longer part of a secret. Named, so that a stream can store which it is waiting for. */
const ENDINGS = {
  key: /[^\w-]/g,
  dottedKey: /[^\w.-]|\.(?![\w-]|$)/g,
  base64: /[^\w.~+/=%|:-]|[.:]\s/g,
  word: /[\s"'`\\]/g,
  sentence: /[\s"'`\\]|[.,;)](?!\w)/g,
  field: /[\s"'`\\;]/g,
  parameter: /[\s"'`\\&#<>)]/g,
  expression: /[\s"'`\\,;()[\]{}<>]/g,
  encodedParameter: /%26|[\s"'`\\&#<>)]/g,
  braced: /[\r\n"}]/g,
  login: /[\s"'`\\@/]/g,
  line: /[\r\n"'`\\]/g,
  element: /[\r\n<]/g,
  doubleQuoted: /[\r\n]|(?<!\\)"/g,
  singleQuoted: /[\r\n]|(?<!\\)'/g,
  escapedQuoted: /[\r\n"]|\\{1,7}["']/g,
  privateKey: /--|-$|\.\.\.|[`…]/g,
};

export type FindingEnding = keyof typeof ENDINGS;

export interface Finding {
  start: number;
  end: number;
  /** Where it would end if the text went on. */
  ending?: FindingEnding;
  /** What stands in its place, if not `REMOVED`. */
  mark?: string;
}

/** Finds what to mask, in time linear in the text. `isOpen` says that more text may follow. */
export type Rule = (text: string, isOpen: boolean) => Finding[];

export function endOf(text: string, from: number, ending: FindingEnding): number {
  const pattern = ENDINGS[ending];
  pattern.lastIndex = from;
  return pattern.exec(text)?.index ?? text.length;
}
