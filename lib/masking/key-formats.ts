// Keys that say what they are by how they begin.
import type { Detector } from "./cues";
import { endOf, type FindingEnding, type Finding } from "./finding";

interface Format {
  /** With spaces between them. */
  prefixes: string;
  /** What must follow at least. The key then runs on to its ending. */
  body: RegExp;
  ending?: FindingEnding;
}

const FORMATS: readonly Format[] = [
  // Runglass
  { prefixes: "rga_ rgi_ rgl_ rgp_ rgs_ rgw_", body: /^[A-Za-z\d]{20}/ },
  // OpenAI, Anthropic, OpenRouter, DeepSeek, Langfuse and others
  { prefixes: "sk-", body: /^(?=[\w-]{0,24}?(?:[a-z]{16}|[A-Z\d])|ant-|proj-)[\w-]{20}/ },
  // Groq, Hugging Face, Replicate, Fireworks, ElevenLabs, xAI, Perplexity, Cerebras, Firecrawl
  { prefixes: "gsk_ hf_ r8_ fw_ sk_ xai- pplx- csk- fc-", body: /^[A-Za-z\d]{20}/ },
  // LangSmith, Pinecone, Together, Logfire, Weights & Biases, Tavily, NVIDIA, Jina, E2B
  { prefixes: "lsv2_pt_ lsv2_sk_ ls__ pcsk_ tgp_v1_ pylf_v1_ wandb_v1_ tvly- nvapi-", body: /^[\w-]{20}/ },
  { prefixes: "jina_ e2b_", body: /^[A-Za-z\d]{28}/ },
  // GitHub, npm, Stripe, Shopify, DigitalOcean, Linear, Notion, Supabase, Grafana, PostHog
  { prefixes: "ghp_ gho_ ghu_ ghs_ ghr_ npm_ whsec_ shpat_ shpss_ shpca_ shppa_", body: /^[A-Za-z\d]{20}/ },
  { prefixes: "dop_v1_ doo_v1_ dor_v1_ lin_api_ ntn_ sbp_ glsa_ phx_", body: /^[A-Za-z\d]{20}/ },
  { prefixes: "sk_live_ sk_test_ rk_live_ rk_test_", body: /^[A-Za-z\d]{10}/ },
  // GitHub, Docker, Supabase, Google, Brevo, age
  { prefixes: "github_pat_ dckr_pat_ sb_secret_ GOCSPX- xkeysib- AGE-SECRET-KEY-", body: /^[\w-]{20}/ },
  // GitLab, Google, Vault, Doppler
  {
    prefixes: "glpat- glrt- gldt- glptt- ya29. hvs. hvb. dp.pt. dp.st.",
    body: /^(?=.{0,20}[A-Z\d])[\w.-]{20}/,
    ending: "dottedKey",
  },
  { prefixes: "xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- xapp-", body: /^\d[A-Za-z\d-]{9}/ },
  { prefixes: "pypi-", body: /^AgE[\w-]{20}/ },
  { prefixes: "SG.", body: /^[\w-]{16,32}\.[\w-]{16}/, ending: "dottedKey" },
  // Sentry, Grafana Cloud, 1Password
  { prefixes: "sntrys_ sntryu_ glc_ ops_", body: /^(?:eyJ[\w+/]{20}|[\da-f]{64})/, ending: "base64" },
  { prefixes: "AKIA ASIA", body: /^[A-Z\d]{16}(?![A-Za-z\d+])/ },
  // Amazon Bedrock, Atlassian
  { prefixes: "ABSK ATATT", body: /^[\w+/=-]{60}/, ending: "base64" },
  { prefixes: "AIza", body: /^[\w-]{30}/ },
  // Databricks
  { prefixes: "dapi", body: /^[\da-f]{32}/ },
  // A JSON Web Token. Other JSON in base64 has no dot. A header with a long key id is known by how it begins.
  { prefixes: "eyJ", body: /^(?:[\w-]{8,}\.(?:ey|\.)|(?:hbGci|0eXAiOiJKV1Q|raWQi)[\w-]{12})/, ending: "dottedKey" },
];

const BY_PREFIX = new Map(FORMATS.flatMap((format) => format.prefixes.split(" ").map((prefix) => [prefix, format])));
const PREFIXES = [...BY_PREFIX.keys()].sort((left, right) => right.length - left.length);

const BODY_LENGTH = 128;
const BLOB_LENGTH = 64;
const OWN_KEY = /^rg[a-z]_[\da-f]{48}/;
const ESCAPE = /(?:\\[nrt]|\\u[\da-f]{4}|%[\da-f]{2}|\[[\d;]{1,8}m)$/i;

/** An image in base64 spells every short prefix sooner or later. */
function isInBlob(before: string): boolean {
  return /^[\w+/\r\n-]{63}[+/_-]$/.test(before) && before.replace(/[^A-Z]/g, "").length >= BLOB_LENGTH / 6;
}

function beginsWord(text: string, start: number): boolean {
  if (/[A-Za-z\d]/.test(text.charAt(start - 1))) return ESCAPE.test(text.slice(Math.max(0, start - 10), start));
  return !isInBlob(text.slice(Math.max(0, start - BLOB_LENGTH), start));
}

/** A key that is still arriving, or was clipped, is known by a few characters that no word would have. */
function isCutKey(body: string, isOpen: boolean): boolean {
  const cut = body.indexOf("…");
  if (cut === -1 && (!isOpen || body.length === BODY_LENGTH)) return false;
  const kept = cut === -1 ? body : body.slice(0, cut);
  return /^[\w-]{4,}$/.test(kept) && /\d|[a-z][A-Z]|[A-Z]{4}/.test(kept);
}

function judge(text: string, { index: from, 1: prefix = "" }: RegExpExecArray, isOpen: boolean): Finding | null {
  const start = from - prefix.length;
  const { body, ending = "key" } = BY_PREFIX.get(prefix) as Format;
  const rest = text.slice(from, from + BODY_LENGTH);
  if (!body.test(rest) && !isCutKey(rest, isOpen)) return null;
  if (!beginsWord(text, start) && !OWN_KEY.test(prefix + rest)) return null;
  // Documentation writes a key as a row of one letter.
  if (/^(?:[a-z\d]{1,8}-){0,2}[xX]{16}/.test(rest)) return null;
  return { start, end: endOf(text, from, ending), ending };
}

export const knownKeys: Detector = {
  cues: PREFIXES,
  pattern: new RegExp(`(?=[\\w-]{4})(?<=(${PREFIXES.join("|").replaceAll(".", "\\.")}))`, "y"),
  judge,
};
