// Credentials that are known by where they stand: in an address, after "Bearer", or in a common command.
import type { Detector } from "./cues";
import { endOf, type Finding } from "./finding";
import { couldBeCredential, JUDGED_LENGTH } from "./values";

const LOGIN = /^([^\s"'`\\/:@<>?#[]*)(?::([^\s"'`\\/<>]*|(?!\d*\/)[\w+/=]*))?@[\w[$<{]/;
const OPEN_LOGIN = /^([\w.%-]*):(?!\d+\W*$)([^\s"'`\\/@<>]{3,})$/;
const WEBHOOK =
  /^(?:hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord(?:app)?\.com\/api\/webhooks\/|api\.telegram\.org\/bot)(?=[\w/:-]{24})/;
const MAX_LOGIN_LENGTH = 512;

function inAddress(text: string, { index: from }: RegExpExecArray, isOpen: boolean): Finding | null {
  const ahead = text.slice(from, from + MAX_LOGIN_LENGTH);
  const hook = WEBHOOK.exec(ahead)?.[0];
  if (hook !== undefined)
    return { start: from + hook.length, end: endOf(text, from, "parameter"), ending: "parameter" };

  const [, user = "", password] = LOGIN.exec(ahead) ?? (isOpen ? OPEN_LOGIN.exec(ahead) : null) ?? [];
  if (password && couldBeCredential("password", password.padEnd(4, "_")) && password !== "pass") {
    const start = from + user.length + 1;
    return { start, end: start + password.length, ending: "login" };
  }
  // A token can stand alone in the user's place.
  return couldBeCredential("inQuery", user) ? { start: from, end: from + user.length } : null;
}

function afterBearer(text: string, { index, 0: space }: RegExpExecArray): Finding | null {
  const start = index + space.length;
  const ahead = text.slice(start, start + JUDGED_LENGTH);
  const token = ahead.slice(0, endOf(ahead, 0, "base64"));
  // "Bearer authentication" and "bearer token-based" are prose.
  if (/^[A-Za-z][a-z]*(?:[/-][a-z]+)?[.:]?$/.test(token) && token.length < 24) return null;
  return couldBeCredential("maybe", token) ? { start, end: endOf(text, start, "base64"), ending: "base64" } : null;
}

/** HTTP's Basic credentials are a user and a password in base64. */
function afterBasic(text: string, { index, 0: match, 1: encoded = "" }: RegExpExecArray): Finding | null {
  if (!/^[ -~]*:[ -~]*$/.test(Buffer.from(encoded, "base64").toString("latin1"))) return null;
  const start = index + match.length - encoded.length;
  return { start, end: endOf(text, start, "base64"), ending: "base64" };
}

function afterOption(text: string, { index, 0: option }: RegExpExecArray): Finding | null {
  const start = index + option.length;
  const ahead = text.slice(start, start + JUDGED_LENGTH);
  if (!couldBeCredential("password", ahead.slice(0, endOf(ahead, 0, "word")))) return null;
  return { start, end: endOf(text, start, "word"), ending: "word" };
}

/** A Telegram bot's token is its number, and then the secret. */
function afterBotNumber(text: string, { index }: RegExpExecArray): Finding {
  return { start: index - "AA".length, end: endOf(text, index, "key"), ending: "key" };
}

// Each option means a password only after its own command.
const PASSWORD_OPTIONS = [
  /(?:(?<= -u) ?|(?<= --u)ser[ =])["']?[^\s:"']{0,64}:(?<=curl (?:[^\n]|(?<=\\)\n){0,400})/,
  /(?<= -p)(?! )(?<=(?:mysql\w{0,8}|mariadb) [^\n]{0,160})["']?/,
  /(?<= -p) (?<=(?:sshpass|docker login) [^\n]{0,160})["']?/,
  /(?<= -a) (?<=redis-cli [^\n]{0,160})["']?/,
];

export const LOGINS: readonly Detector[] = [
  { cues: ["://"], pattern: /(?<=:\/\/)/y, judge: inAddress },
  { cues: ["Basic"], pattern: /(?<=Basic) ([A-Za-z\d+/]{8,128})/y, judge: afterBasic },
  { cues: [":AA"], pattern: /(?<=\d{8}:AA)[\w-]{33}(?![\w-])/y, judge: afterBotNumber },
  { cues: ["bearer"], pattern: /(?<=bearer)(?: |%20)/iy, judge: afterBearer },
  {
    cues: [" -u", "--u", " -p", " -a"],
    pattern: new RegExp(PASSWORD_OPTIONS.map(({ source }) => source).join("|"), "y"),
    judge: afterOption,
  },
];
