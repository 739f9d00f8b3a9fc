import type { Json, JsonObject } from "../json/value";
import type { Client } from "../levels/client-names";
import type { Tokens } from "../outline/tokens";

/** Microseconds since 1970, which a double holds exactly until the year 2255. */
export type Micros = number;

export type SourceStepKind = "agent" | "chain" | "model" | "tool" | "retriever" | "embedding" | "span" | "plumbing";

/** What a client says about the whole run, under the names it has in `data.runglass`. */
export interface Context {
  title?: string;
  thread_id?: string;
  user?: string;
  tags?: string[];
  environment?: string;
  release?: string;
  metadata?: JsonObject;
  surface?: string;
  platform?: string;
}

/** What a step did, in no protocol's terms. `agent`, `model`, `tool` and `provider` show at `names`. */
export interface Details {
  kind: SourceStepKind;
  name?: string;
  /**
   * True if `name` is one that the client declares for an agent, a tool or a graph node. False if `agent` is only a
   * free-form name, such as a trace's. Unsaid, an agent or tool is taken as declared unless it is the step's own name.
   */
  declared?: boolean;
  agent?: string;
  /** On a step that is no call, the model of its usage or of the calls below it. */
  model?: string;
  provider?: string;
  tool?: string;
  usage?: Tokens;
  /** Its input leaves out cached tokens, and nothing says how many there were. */
  omitsCache?: boolean;
  /** It stands for the model calls made in it. If neither it nor a step below has their tokens, those are missing. */
  sumsCalls?: boolean;
  serviceTier?: string;
  /** Dollars, where the client says. */
  cost?: number;
  /** The provider's id for its reply. */
  responseId?: string;
  finishReason?: string;
  firstTokenMs?: number;
  streamed?: boolean;
  /** The provider answered the request with a success, so a failure came while its reply was being read. */
  wasAccepted?: boolean;
  /** A client whose habits are known. Unless its reader says so, only a root or an agent has one. */
  client?: Client;
  input?: Json;
  output?: Json;
  /** A tool caught its own error, and returned it as its `output`. */
  outputIsError?: boolean;
  context?: Context;
  parentRun?: string;
  /** It was put off until someone approves or answers. */
  deferred?: boolean;
  /** What a deferred step asks. */
  question?: Json;
  /** Its client ends it well whatever was thrown below it, so a `fatal` step has to tell. */
  hidesFailure?: boolean;
  /** Its failure ends the agent, unless a model call succeeds afterwards. */
  fatal?: boolean;
  /** A model call that may be a guardrail's, from a client whose agents report no input. */
  mayBeAside?: boolean;
  /** It ended as a cancellation does from its client: with an error of no words and no class, or early and with none. */
  mayBeStopped?: boolean;
  /** Its `input` is what the agent around it was asked. */
  relays?: boolean;
  /** The client's own housekeeping, which it also does where no agent is at work. */
  isChore?: boolean;
  /** A few words on what a tool acted on, such as a command. */
  subject?: string;
}

export interface SourceStep extends Details {
  id: string;
  parentId?: string;
  /** "unknown" where the client does not say whether the parent is remote. */
  isRoot: boolean | "unknown";
  startedAt?: Micros;
  endedAt?: Micros;
  error?: string;
  /** Where the client gives it apart from the message. */
  errorType?: string;
  /** For a graph's node. Nodes of one round are branches side by side, even if one ends before the next begins. */
  round?: number;
  /** A node called it, and gave it its own round. */
  isTask?: boolean;
  /** The client cut the input or the output short. */
  truncated?: boolean;
  /** The paths that a tool read or changed. */
  files?: { read?: string[]; changed?: string[] };
  /** Names the run's agent if no step does. */
  service?: string;
  /** What has no field of its own. It is stored beside the input and output. */
  rest?: JsonObject;
}

export interface StepFact {
  phase: "start" | "end";
  runId: string;
  step: SourceStep;
  /** An end that takes the place of the step's earlier one. */
  revises?: true;
}

/** More that is known about a step. A `request` in it continues that of an earlier amendment. */
export interface Amendment {
  phase: "amendment";
  runId: string;
  stepId: string;
  time?: Micros;
  payload?: JsonObject;
  /** The payload has what the agent around the step was asked, as `input`, or last said, as `reply`. */
  relays?: true;
  /** The step failed, though its own span does not say so. */
  failure?: { error: string; errorType?: string };
  /** Names the run's agent if no step does. */
  service?: string;
}

/** The run's own beginning, where a protocol has one apart from its root step. */
export interface OpeningFact {
  phase: "open";
  runId: string;
  time?: Micros;
  agent?: string;
  context: Context;
  rest: JsonObject;
}

export interface ClosingFact {
  phase: "close";
  runId: string;
  time?: Micros;
  failed: boolean;
  error?: string;
  rest: JsonObject;
}

export type Fact = StepFact | Amendment | OpeningFact | ClosingFact;
