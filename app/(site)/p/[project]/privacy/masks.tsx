"use client";

import { useState, type ReactElement } from "react";
import { adminApi } from "@/app/_access/use-change";
import { api } from "@/app/_ui/api";
import { Checkbox, Field, Textarea } from "@/app/_ui/field";
import { useLoaded } from "@/app/_ui/use-loaded";
import type { KeepingView } from "@/lib/features/retention/keeping";
import { ANY_MARK } from "@/lib/masking/marks";
import { MASK_KINDS } from "@/lib/masking/masks";
import { KeepingDialog } from "./keeping-changes";
import { MASK_WORDS } from "./keeping-words";
import { ListAtFirst, withEdits } from "./list-edit";

const SAMPLE =
  "Charge 4242 4242 4242 4242 for order 1234 5678 9012 3456, and tell ana@example.com or +44 20 7946 0123.";

function linesIn(text = ""): string[] {
  return text.split(/\r?\n/).filter((line) => line.trim() !== "");
}

function Trial(trial: Pick<KeepingView, "masks" | "patterns"> & { text: string }): ReactElement {
  const { value, error } = useLoaded(JSON.stringify(trial), (signal) =>
    api<{ text: string }>("POST", adminApi("masks"), trial, signal),
  );
  return (
    <section aria-label="Stored as" className="flex flex-col gap-1.5">
      <p className="font-medium">Stored as</p>
      <p
        aria-live="polite"
        tabIndex={0}
        dir="auto"
        className="max-h-40 min-h-24 overflow-y-auto rounded-lg border bg-sunken px-2.5 py-1.5 whitespace-pre-wrap wrap-anywhere"
      >
        {error ? (
          <span className="text-bad">{error}</span>
        ) : (
          value?.text.split(ANY_MARK).map((stretch, index) =>
            index % 2 === 0 ? (
              stretch
            ) : (
              <mark key={index} className="rounded bg-accent-soft px-0.5 text-accent">
                {stretch}
              </mark>
            ),
          )
        )}
      </p>
    </section>
  );
}

function Fields({ keeping }: { keeping: KeepingView }): ReactElement {
  const [masks, setMasks] = useState(keeping.masks);
  const [patterns, setPatterns] = useState(keeping.patterns.join("\n"));
  const [text, setText] = useState(SAMPLE);
  return (
    <div className="grid grid-cols-1 gap-5 sm:grid-cols-2">
      <div className="flex flex-col gap-3">
        {MASK_KINDS.map((kind) => (
          <Checkbox
            key={kind}
            name={kind}
            label={MASK_WORDS[kind]}
            checked={masks.includes(kind)}
            onChange={({ target }) => setMasks(target.checked ? [...masks, kind] : masks.filter((one) => one !== kind))}
          />
        ))}
        <Field
          label="Your own patterns"
          hint="A regular expression on each line. With any, an answer shows when it is complete, and not as it is typed."
        >
          <Textarea
            name="patterns"
            value={patterns}
            placeholder="ACC-\d{6}"
            spellCheck={false}
            className="font-mono text-xs"
            onChange={({ target }) => setPatterns(target.value)}
          />
        </Field>
      </div>
      <div className="flex flex-col gap-3">
        <Field label="Try it on sample text">
          <Textarea value={text} maxLength={10_000} onChange={({ target }) => setText(target.value)} />
        </Field>
        <Trial text={text} masks={masks} patterns={linesIn(patterns)} />
      </div>
    </div>
  );
}

export function ChangeMasks({ project, keeping }: { project: string; keeping: KeepingView }): ReactElement {
  return (
    <KeepingDialog
      project={project}
      title="What is masked"
      description="It holds for whatever arrives from now on. A project with masks refuses provrun folders."
      wide
      changeOf={async (values) => {
        const now = await api<KeepingView>("GET", adminApi("projects", project, "keeping"));
        const ticked = MASK_KINDS.filter((kind) => kind in values);
        return {
          masks: withEdits(now.masks, ticked, values, "masks"),
          patterns: withEdits(now.patterns, linesIn(values.patterns), values, "patterns"),
          expected: { masks: now.masks, patterns: now.patterns },
        };
      }}
    >
      <ListAtFirst name="masks" items={keeping.masks} />
      <ListAtFirst name="patterns" items={keeping.patterns} />
      <Fields keeping={keeping} />
    </KeepingDialog>
  );
}
