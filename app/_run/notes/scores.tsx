import { ThumbsDown, ThumbsUp, X } from "lucide-react";
import { useState, type ReactElement } from "react";
import { Badge } from "@/app/_ui/badge";
import { IconButton } from "@/app/_ui/button";
import { Notice } from "@/app/_ui/notice";
import { CutAtEnd } from "@/app/_ui/one-line";
import { withQuery } from "@/app/_ui/paths";
import { valueWords } from "@/app/_ui/score-words";
import { useAction } from "@/app/_ui/use-action";
import type { ScoreView } from "@/lib/reader/annotation-views";
import { MoreButton } from "../content/long-text";
import { useScene } from "../scene";
import { ScoreForm } from "./score-form";
import { StepLink } from "./step-link";
import type { Annotations } from "./use-annotations";

/** The name of the score that a thumb gives. */
const VERDICT = "good";
const PAGE = 20;

function verdictIn({ scores, reader }: Annotations): ScoreView["value"] {
  return scores.find(({ name, step, author }) => name === VERDICT && step === null && author === reader.email)?.value;
}

export function giveVerdict(annotations: Annotations, value: boolean): Promise<void> {
  return annotations.change("POST", "/scores", { name: VERDICT, value });
}

function ScoreLine({ score, onTakeBack }: { score: ScoreView; onTakeBack?: () => void }): ReactElement {
  const { name, value, label, comment, step, author } = score;
  const { run } = useScene();
  return (
    <li className="flex flex-col gap-0.5 px-3 py-1.5">
      <div className="flex h-6 items-center gap-2">
        <span className="truncate font-medium">
          <CutAtEnd>{name}</CutAtEnd>
        </span>
        <Badge tone={value === true ? "good" : value === false ? "bad" : "neutral"} className="max-w-40">
          <span className="truncate">
            {valueWords(value, run)}
            {label !== undefined && `, ${label}`}
          </span>
        </Badge>
        <span className="min-w-0 flex-1 basis-0 truncate text-right text-xs text-faint">{author ?? "A program"}</span>
        {onTakeBack && <IconButton icon={X} label={`Take ${name} back`} onClick={onTakeBack} className="-mr-2" />}
      </div>
      {step !== null && <StepLink id={step} />}
      {comment && (
        <p dir="auto" className="max-h-40 overflow-y-auto text-xs wrap-anywhere whitespace-pre-wrap text-muted">
          {comment}
        </p>
      )}
    </li>
  );
}

/** `step` is what a new score goes on, or null for the run. */
export function Scores({ annotations, step }: { annotations: Annotations; step: string | null }): ReactElement {
  const { scores, reader, change } = annotations;
  const [limit, setLimit] = useState(PAGE);
  const act = useAction((work: () => Promise<void>) => work());
  const takeBack = (score: { name: string; step?: string | null }): Promise<void> =>
    change("DELETE", withQuery("/scores", { name: score.name, step: score.step }));
  const thumb = (value: boolean): ReactElement => {
    const isGiven = verdictIn(annotations) === value;
    return (
      <IconButton
        icon={value ? ThumbsUp : ThumbsDown}
        label={value ? "A good run (+)" : "A bad run (-)"}
        aria-pressed={isGiven}
        onClick={() => act.run(() => (isGiven ? takeBack({ name: VERDICT }) : giveVerdict(annotations, value)))}
      />
    );
  };
  return (
    <section aria-label="Scores" className="flex flex-col gap-2">
      <div className="-mr-1.5 -mb-1 flex items-center">
        <h3 className="flex-1 text-xs font-medium text-faint">Scores</h3>
        {step !== null && <span className="mr-1 text-xs text-faint">Rate the whole run</span>}
        {thumb(true)}
        {thumb(false)}
      </div>
      {scores.length > 0 && (
        <ul className="divide-y rounded-lg border">
          {scores.slice(0, limit).map((score, at) => (
            <ScoreLine
              // By place, the focused button would stay and take the next score back.
              key={score.author === reader.email ? JSON.stringify([score.name, score.step]) : at}
              score={score}
              onTakeBack={score.author === reader.email ? () => act.run(() => takeBack(score)) : undefined}
            />
          ))}
        </ul>
      )}
      {scores.length > limit && (
        <MoreButton
          onClick={() => setLimit(limit + 10 * PAGE)}
        >{`Show more (${scores.length - limit} left)`}</MoreButton>
      )}
      <ScoreForm annotations={annotations} step={step} />
      {act.error && <Notice tone="bad">{act.error}</Notice>}
    </section>
  );
}
