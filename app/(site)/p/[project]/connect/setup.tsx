import { KeyRound } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { useState, type ReactElement } from "react";
import { api } from "@/app/_ui/api";
import { Button } from "@/app/_ui/button";
import { Code, CodeBlock } from "@/app/_ui/code-block";
import { Notice } from "@/app/_ui/notice";
import { Section } from "@/app/_ui/page-header";
import { projectApiPath } from "@/app/_ui/paths";
import { useAction } from "@/app/_ui/use-action";
import { KEY_PLACEHOLDER, STACKS, type Stack } from "./stacks";

function StackChoice({ chosen, onChoose }: { chosen: Stack; onChoose: (stack: Stack) => void }): ReactElement {
  return (
    <div role="radiogroup" aria-label="Stack" className="grid grid-cols-2 gap-2 sm:grid-cols-3">
      {STACKS.map((stack) => (
        <label
          key={stack.id}
          className="relative rounded-lg border bg-surface px-3 py-2.5 shadow-control hover:border-line-strong has-checked:border-accent has-checked:bg-accent-soft"
        >
          <input
            type="radio"
            name="stack"
            checked={stack === chosen}
            onChange={() => onChoose(stack)}
            className="absolute inset-0 size-full cursor-pointer appearance-none rounded-lg"
          />
          <span className="block font-medium">{stack.label}</span>
          <span className="text-xs text-muted">{stack.protocol}</span>
        </label>
      ))}
    </div>
  );
}

interface SetupProps {
  project: string;
  url: string;
  isAdmin: boolean;
  onKey: (id: string) => void;
}

export function Setup({ project, url, isAdmin, onKey }: SetupProps): ReactElement {
  const chosenId = useSearchParams().get("stack");
  const [stack, setStack] = useState(STACKS.find(({ id }) => id === chosenId) ?? STACKS[0]);
  const [key, setKey] = useState<string | null>(null);
  const create = useAction(async () => {
    const made = await api<{ id: string; secret: string }>("POST", `${projectApiPath(project)}/keys`, {
      name: stack.label,
    });
    setKey(made.secret);
    onKey(made.id);
  });

  function choose(next: Stack): void {
    setStack(next);
    history.replaceState(null, "", `?stack=${next.id}`);
  }

  const createButton = isAdmin && key === null && (
    <Button variant="primary" icon={KeyRound} busy={create.busy} onClick={() => create.run()}>
      Create a key
    </Button>
  );
  return (
    <>
      <Section title="1. Pick your stack">
        <StackChoice chosen={stack} onChoose={choose} />
      </Section>
      <Section title="2. Point it here" description={stack.advice} actions={createButton}>
        {create.error && <Notice tone="bad">{create.error}</Notice>}
        {key !== null && (
          <Notice tone="good">
            The snippet holds a new key, which can only write to this project. Copy it now: it is not shown again.
          </Notice>
        )}
        {!isAdmin && (
          <Notice>
            Ask an admin for an ingest key, and put it in place of <Code>{KEY_PLACEHOLDER}</Code>.
          </Notice>
        )}
        {stack.snippets(url, key ?? KEY_PLACEHOLDER).map((snippet) => (
          <CodeBlock key={snippet.title} {...snippet} />
        ))}
        <p className="text-muted">
          <span className="font-medium text-ink">What shows live.</span> {stack.live}
        </p>
        <p className="text-muted">
          <span className="font-medium text-ink">Checked with</span> {stack.checked}.
        </p>
      </Section>
    </>
  );
}
