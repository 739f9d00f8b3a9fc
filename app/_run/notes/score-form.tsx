import clsx from "clsx";
import { useId, type ComponentProps, type FormEvent, type ReactElement } from "react";
import { Button } from "@/app/_ui/button";
import { Input } from "@/app/_ui/field";
import { Notice } from "@/app/_ui/notice";
import { projectApiPath, withQuery } from "@/app/_ui/paths";
import { valueTyped } from "@/app/_ui/score-words";
import { useAction } from "@/app/_ui/use-action";
import { useRead } from "@/app/_ui/use-read";
import type { ScoreName } from "@/lib/reader/annotation-views";
import { useScene } from "../scene";
import { highestNoteLevel } from "./level-choice";
import type { Annotations } from "./use-annotations";
import { useDraft, type Draft } from "./use-draft";

export const SCORE_BOX = "new-score";

/** `step` is what the score goes on, or null for the run. */
export function ScoreForm({ annotations, step }: { annotations: Annotations; step: string | null }): ReactElement {
  const scene = useScene();
  const { source } = scene;
  const list = useId();
  const names = useRead<{ scores: ScoreName[] }>(
    withQuery(`${projectApiPath(source.project)}/scores`, { level: source.level }),
  ).value?.scores;
  const name = useDraft("score-name", "");
  const value = useDraft("score-value", "");
  const comment = useDraft("score-comment", "");
  // Otherwise a label or a comment would be dropped, or hidden from its own writer.
  const takesWords = highestNoteLevel(scene) === "bodies";

  const send = useAction(async (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    const form = event.currentTarget;
    const score = { name: name.text, value: valueTyped(value.text), step };
    await annotations.change("POST", "/scores", takesWords ? { ...score, comment: comment.text } : score);
    for (const draft of [name, value, comment]) draft.discard();
    // So that the page's keys work again.
    form.querySelector<HTMLElement>(":focus")?.blur();
  });
  const boxOf = ({ text, write }: Draft): ComponentProps<"input"> => ({
    value: text,
    onChange: ({ target }) => write(target.value),
    // What was typed now would be neither sent nor kept.
    readOnly: send.busy,
    autoComplete: "off",
  });

  return (
    <>
      <form
        onSubmit={send.run}
        onKeyDown={({ key, target }) => key === "Escape" && (target as HTMLElement).blur()}
        className="group grid grid-cols-[1fr_1fr_auto] gap-1.5 *:h-7 *:text-xs"
      >
        <Input
          {...boxOf(name)}
          id={SCORE_BOX}
          list={list}
          required
          maxLength={200}
          aria-label="Score’s name"
          placeholder="Name"
        />
        <Input
          {...boxOf(value)}
          required
          maxLength={500}
          aria-label="Score’s value"
          placeholder={takesWords ? "0.8, yes, or a label" : "0.8, yes or no"}
        />
        <Button type="submit" size="sm" disabled={send.busy}>
          Score
        </Button>
        {takesWords && (
          <Input
            {...boxOf(comment)}
            maxLength={10_000}
            aria-label="Score’s comment"
            placeholder="Why, if you like"
            className={clsx("col-span-3", comment.text === "" && "hidden group-focus-within:block group-valid:block")}
          />
        )}
        <datalist id={list}>
          {names?.map((known) => (
            <option key={known.name}>{known.name}</option>
          ))}
        </datalist>
      </form>
      {send.error && <Notice tone="bad">{send.error}</Notice>}
    </>
  );
}
