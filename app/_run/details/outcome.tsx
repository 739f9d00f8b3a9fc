import type { ReactElement } from "react";
import { afterWords, briefCaveatWords, caveatWords } from "@/lib/outline/caveats";
import type { OutcomeView } from "@/lib/reader/exchange-view";
import { Blank, Block, Value, Well } from "../content/block";
import { Markdown } from "../content/markdown";

const ORIGIN_WORDS = {
  run: null,
  model_call: "from the last model call; the run reported no reply of its own",
  tool_call: "from the last tool call; the run reported no reply of its own",
};

function Remark({ children, title = children }: { children: string; title?: string }): ReactElement {
  return (
    <span title={title} className="w-0 grow truncate">
      {children}
    </span>
  );
}

export function CaveatLine({ caveat, returned_after: after }: OutcomeView): ReactElement | null {
  return caveat ? <p className="mt-2 text-xs text-faint">{caveatWords(caveat, after)}</p> : null;
}

/** The run's answer, or its last call's under that name, since a later step may have changed it. */
export function RunAnswer({ isBrief, ...outcome }: OutcomeView & { isBrief?: boolean }): ReactElement | null {
  const { answer, answer_from: from, draft, caveat, returned_after: after } = outcome;
  if (draft) {
    return (
      <Block title="Last words" aside={<Remark>they may not have reached the user</Remark>} copy={draft}>
        <Markdown text={draft} />
      </Block>
    );
  }
  if (!answer) return <CaveatLine {...outcome} />;
  const origin = ORIGIN_WORDS[from ?? "run"];
  const brief = isBrief && caveat && !origin && (
    <Remark title={caveatWords(caveat, after)}>{briefCaveatWords(caveat, after)}</Remark>
  );
  return (
    <Block title="Answer" aside={brief || (origin && <Remark>{origin}</Remark>)} copy={answer}>
      {answer.trim() === "" ? <Blank /> : from === "tool_call" ? <Value value={answer} /> : <Markdown text={answer} />}
      {!brief && <CaveatLine {...outcome} />}
    </Block>
  );
}

export function Question({
  question,
  returned_after: after,
  isWaiting,
}: OutcomeView & { isWaiting: boolean }): ReactElement {
  if (!question && after) {
    return (
      <Block title="Paused">
        <p>At a breakpoint {afterWords(after)}.</p>
      </Block>
    );
  }
  return (
    <Block title={isWaiting ? "Waiting on" : "Paused to ask"} copy={question ?? undefined}>
      {question ? (
        <Well>
          <Value value={question} />
        </Well>
      ) : (
        <p className="text-faint">Its client did not say what it paused for.</p>
      )}
    </Block>
  );
}

export function Decision({ decision }: OutcomeView): ReactElement | null {
  if (decision === null || decision === undefined) return null;
  return (
    <Block title="Resumed with" copy={decision}>
      <div className="rounded-lg bg-accent-soft px-3 py-2">
        <Value value={decision} />
      </div>
    </Block>
  );
}
