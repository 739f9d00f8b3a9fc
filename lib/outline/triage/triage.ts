import type { Client } from "../../levels/client-names";
import type { Doubt } from "../doubts";
import type { Flag } from "./flags";
import type { Repeats } from "./loops";

/** A step by its id below `bodies` and at it, which differ where the id may be content. */
export interface FlaggedStep {
  shown: string | null;
  whole: string | null;
  /** When it ended. The earliest is kept, which of steps that failed together is the deepest. */
  at: string;
}

/** What only a run's tree can tell. The step and the class are as `names` shows them. */
export interface TriageVerdict {
  failure?: { step: string | null; stepId: string | null; errorClass: string | null };
  /** The failed step's name at `bodies`, where that is another, or null if no step is to blame there. */
  wholeFailedStep?: string | null;
  blankAnswer?: FlaggedStep;
  loop?: FlaggedStep;
  /** What leaves the status in doubt, as found below `bodies` and at it. */
  doubt?: { shown: Doubt | null; whole: Doubt | null };
  /** It ended by pausing, though its client did not say so. */
  isPaused?: true;
}

/** What the index keeps of how a run went. A key is absent until there is something to say. */
export interface Triage extends Repeats {
  marks?: Partial<Record<Flag, FlaggedStep>>;
  /** Where the latest failed steps stand among the run's events. */
  failedAt?: number[];
  /** Some step gave nothing back, so the answer is worth a look. */
  hasBlank?: true;
  /** As `names` shows it. */
  client?: Client;
  /** Its last act is worth a look: for its client's habits, or since its last model call asked for a tool. */
  mayBeUnreported?: true;
  askedLast?: true;
  /** Dropped by every new event, and found again if the run has ended. */
  verdict?: TriageVerdict;
}
