import type { ReactElement } from "react";
import type { OutcomeView } from "@/lib/reader/exchange-view";
import { Blank, Block, Value, Well } from "../content/block";
import { Markdown } from "../content/markdown";

/** The run's answer, or its model's last reply under that name, since a later step may have changed it. */
export function RunAnswer({ answer, answer_from: from }: OutcomeView): ReactElement | null {
  if (!answer) return null;
  const note = (
    <span className="w-0 grow truncate">from the last model call; the run reported no reply of its own</span>
  );
  return (
    <Block title="Answer" aside={from === "model_call" && note} copy={answer}>
      {answer.trim() === "" ? <Blank /> : <Markdown text={answer} />}
    </Block>
  );
}

export function Question({ question, isWaiting }: OutcomeView & { isWaiting: boolean }): ReactElement {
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
