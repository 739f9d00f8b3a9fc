import { asObject, type Json } from "../../../json/value";
import { tokensOf, type Habit, type Tokens } from "../../../outline/tokens";
import type { Amendment, Details, SourceStep } from "../../fact";
import { isEmpty } from "../../fields";
import { reportedBy, type UsageSpelling } from "../../usage";
import type { Attributes } from "../attributes";
import type { Span } from "../wire";

export const STOPPED = "CancelledError: The program stopped it.";

export interface InnerCall extends Details, Pick<SourceStep, "endedAt" | "error" | "errorType" | "rest"> {
  /** The model's id for it, where several spans may report it. It stands beside a model call that does. */
  callId?: string;
}

/** What a convention makes of a span. */
export interface Reading extends Details {
  /** A failure that the span's status does not show. */
  error?: string;
  /** The parent that the span names is one that its client never sends. */
  isParentless?: boolean;
  /** Its parent is in the same process, whether or not the exporter says so. */
  hasLocalParent?: boolean;
  /** It only hands the work over and ends at once, so it does not speak for the run. */
  onlyDispatches?: boolean;
  /** The failure of the step around it, whose own span ends well. */
  parentFailure?: Amendment["failure"];
  /** Bodies of the step around it, whose own span lacks them. */
  parentPayload?: Amendment["payload"];
  /** Calls that were made in it, and have no span of their own. */
  calls?: InnerCall[];
}

/** Takes what it understands from the span. Undefined, with nothing taken, for a span of another convention. */
export type Convention = (span: Span, library: string) => Reading | undefined;

/** What a log record adds to the span that it was written in. */
export type Logged = Pick<Amendment, "payload" | "relays" | "failure">;

/** Undefined for a record that adds nothing. */
export type LogConvention = (name: string, attributes: Attributes) => Logged | undefined;

export function takeUsage(
  attributes: Attributes,
  spelling: UsageSpelling,
  model?: string,
  habit: Habit | undefined = spelling.habit,
): Tokens | undefined {
  const take = (places: readonly string[]): Json | undefined => attributes.take(...places);
  return tokensOf(reportedBy(spelling, take), habit, model);
}

/** Decorators in Python report a function's arguments as `{args, kwargs}`. */
export function argumentsOf(input: Json | undefined): Json | undefined {
  const { args, kwargs } = asObject(input);
  if (!Array.isArray(args) || kwargs === undefined) return input;
  return args.length === 0 ? kwargs : args.length === 1 && isEmpty(kwargs) ? args[0] : input;
}

export function prefixed(prefix: string, ...keys: string[]): string[] {
  return keys.map((key) => prefix + key);
}
