import { tryParseJson } from "../json/parse";
import { asFinite, isNumber, isObject, type Json } from "../json/value";
import { CLIENT_NAMES } from "./client-names";
import { isIdentifier } from "./identifier";
import { isPlainExperiment, isPlainName } from "./plain-name";

// All that shows below `bodies` is listed in this file, but for the names of `names.ts`. A key with no rule is hidden.
// `data` and `attributes` are provevi's lists, and `runglass` is the site's.

export type AllowRule = (value: Json, key: string) => boolean;
export type AllowList = (key: string) => AllowRule | undefined;

export interface AllowLists {
  data: AllowList;
  attributes: AllowList;
  runglass: AllowList;
}

const isName: AllowRule = (value, key) => !isNumber(value) && isPlainName(value, key);
const isNameString: AllowRule = (value) => isIdentifier(value, "declared") && isPlainName(value);
const isFiniteNumber: AllowRule = (value) => asFinite(value) !== null;
const isDigest: AllowRule = (value) => typeof value === "string" && /^[\da-f]{1,64}$/.test(value);
const isRound: AllowRule = (value) => typeof value === "number" && Number.isInteger(value) && value >= 0 && value < 1e6;
const isNameAttribute: AllowRule = (value, key) => value === null || isPlainName(value, key);

const isUsageAttribute: AllowRule = (value) => {
  if (isObject(value)) return Object.entries(value).every(([key, count]) => isPlainName(key) && isNumber(count));
  if (typeof value === "string") return isPlainName(value) && isNumber(tryParseJson(value));
  return value === null || isNumber(value);
};

type Rules = (readonly [key: string, rule: AllowRule])[];

function each(rule: AllowRule, keys: string): Rules {
  return keys.split(/\s+/).map((key) => [key, rule]);
}

const DATA_NAMES = [
  ...each(
    isName,
    `agent answered_by backend decision domain env finish_reason grant_id kind library mode model org parent_run
     parent_span_id policy sha256 span_id started_at status streamed tool trace_id unchanged`,
  ),
  ...each(isPlainExperiment, "experiment experiment_pin"),
];
const DATA_USAGE = each(
  isFiniteNumber,
  "duration end_time first_token_ms input_tokens messages output_tokens pieces size start_time",
);

const ATTRIBUTE_NAMES = each(
  isNameAttribute,
  `error.type gen_ai.agent.name gen_ai.operation.name gen_ai.provider.name gen_ai.request.model
   gen_ai.response.finish_reasons gen_ai.response.id gen_ai.response.model gen_ai.system gen_ai.tool.call.id
   gen_ai.tool.name mlflow.llm.model mlflow.llm.provider mlflow.spanType provrun.component provrun.run_id
   provrun.step server.address server.port`,
);
const ATTRIBUTE_USAGE = each(
  isUsageAttribute,
  "gen_ai.request.max_tokens gen_ai.request.temperature gen_ai.request.top_p mlflow.chat.tokenUsage mlflow.llm.cost",
);

const RUNGLASS_NAMES = [
  ...each(isNameString, "source surface platform provider kind"),
  ...each((value) => typeof value === "boolean", "waiting deferred fatal hides_failure may_be_stopped revises task"),
  ...each((value) => CLIENT_NAMES.some((name) => name === value), "client"),
  ...each(isDigest, "thread span_hash parent_hash"),
  ...each(isRound, "round"),
];
const RUNGLASS_USAGE = [
  ...each(
    isFiniteNumber,
    `cache_audio_tokens cache_read_tokens cache_write_1h_tokens cache_write_tokens cost_usd input_audio_tokens
     input_image_tokens output_audio_tokens output_image_tokens reasoning_tokens`,
  ),
  ...each((value) => typeof value === "string" && /^(batch|fast|flex|priority|scale)$/.test(value), "service_tier"),
  ...each(isDigest, "response_hash"),
  ...each((value) => typeof value === "boolean", "accepted omits_cache sums_calls"),
];

function listOf(...groups: Rules[]): AllowList {
  const rules = new Map(groups.flat());
  return (key) => rules.get(key);
}

const listedAttribute = listOf(ATTRIBUTE_NAMES, ATTRIBUTE_USAGE);

export const ALLOW_LISTS: Readonly<Record<"names" | "usage", AllowLists>> = {
  names: { data: listOf(DATA_NAMES), attributes: listOf(ATTRIBUTE_NAMES), runglass: listOf(RUNGLASS_NAMES) },
  usage: {
    data: listOf(DATA_NAMES, DATA_USAGE),
    attributes: (key) =>
      key.startsWith("gen_ai.usage.") && isPlainName(key) ? isUsageAttribute : listedAttribute(key),
    runglass: listOf(RUNGLASS_NAMES, RUNGLASS_USAGE),
  },
};
