import { ThumbsDown, ThumbsUp, X } from "lucide-react";
import { useId, useState, type FormEvent, type ReactElement } from "react";
import { valuesOf } from "@/app/_access/form-dialog";
import { Badge } from "@/app/_ui/badge";
import { Button, IconButton } from "@/app/_ui/button";
import { Input } from "@/app/_ui/field";
import { Notice } from "@/app/_ui/notice";
import { projectApiPath, withQuery } from "@/app/_ui/paths";
import { valueTyped, valueWords } from "@/app/_ui/score-words";
import { useAction } from "@/app/_ui/use-action";
import { useRead } from "@/app/_ui/use-read";
import type { ScoreName, ScoreView } from "@/lib/reader/annotation-views";
import { MoreButton } from "../content/long-text";
import { useScene } from "../scene";
import { StepLink } from "./step-link";
import type { Annotations } from "./use-annotations";

/** The name of the score that a thumb gives. */
const VERDICT = "good";
const PAGE = 20;

export const SCORE_BOX = "new-score";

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
        <span className="truncate font-medium">{name}</span>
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
  const { source } = useScene();
  const { scores, reader, change } = annotations;
  const list = useId();
  const [limit, setLimit] = useState(PAGE);
  const names = useRead<{ scores: ScoreName[] }>(
    withQuery(`${projectApiPath(source.project)}/scores`, { level: source.level }),
  ).value?.scores;
  const act = useAction((work: () => Promise<void>) => work());
  const takeBack = (score: { name: string; step?: string | null }): Promise<void> =>
    change("DELETE", withQuery("/scores", { name: score.name, step: score.step }));
  function give(event: FormEvent<HTMLFormElement>): void {
    const form = event.currentTarget;
    const { name, value = "", comment } = valuesOf(event);
    void act.run(async () => {
      await change("POST", "/scores", { name, value: valueTyped(value), comment, step });
      form.reset();
      form.querySelector<HTMLElement>(":focus")?.blur();
    });
  }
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
              key={at}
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
      <form
        onSubmit={give}
        onKeyDown={({ key, target }) => key === "Escape" && (target as HTMLElement).blur()}
        className="group grid grid-cols-[1fr_1fr_auto] gap-1.5 *:h-7 *:text-xs"
      >
        <Input
          id={SCORE_BOX}
          name="name"
          list={list}
          required
          maxLength={200}
          autoComplete="off"
          aria-label="Score’s name"
          placeholder="Name"
        />
        <Input
          name="value"
          required
          maxLength={500}
          autoComplete="off"
          aria-label="Score’s value"
          placeholder="0.8, yes, or a label"
        />
        <Button type="submit" size="sm" disabled={act.busy}>
          Score
        </Button>
        {source.level === "bodies" && (
          <Input
            name="comment"
            maxLength={10_000}
            autoComplete="off"
            aria-label="Score’s comment"
            placeholder="Why, if you like"
            className="col-span-3 hidden group-focus-within:block group-valid:block"
          />
        )}
        <datalist id={list}>
          {names?.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </datalist>
      </form>
      {act.error && <Notice tone="bad">{act.error}</Notice>}
    </section>
  );
}
