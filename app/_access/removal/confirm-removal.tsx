import { Eraser, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState, type ReactElement } from "react";
import { FormDialog } from "@/app/_access/form-dialog";
import { useChange } from "@/app/_access/use-change";
import { Button } from "@/app/_ui/button";
import { Checkbox, Field, Input } from "@/app/_ui/field";
import { plural } from "@/app/_ui/format";
import { Notice } from "@/app/_ui/notice";
import type { Deletion, DeletionCount } from "@/lib/features/retention/matches";
import type { RemovalSelection } from "@/lib/features/retention/selection";
import { STORAGE_PATH, useDeletedProject } from "./deleted-project";

function descriptionOf(chosen: RemovalSelection): string {
  const where = `in ${chosen.project ?? "any project"}`;
  switch (chosen.by) {
    case "user":
      return `of the end user “${chosen.value}” ${where}`;
    case "tag":
      return `with the tag “${chosen.value}” ${where}`;
    case "thread":
      return `of the thread “${chosen.value}” ${where}`;
    case "run":
      return `with the id ${chosen.value} ${where}`;
    case "age":
      return `older than ${plural(chosen.days, "day")} ${where}`;
    case "project":
      return where;
  }
}

function caveatsOf({ skipped_projects, reindexing }: Deletion | DeletionCount): string[] {
  const skipped = `Not searched, because your level there hides end users and tags: ${skipped_projects.join(", ")}.`;
  const unindexed = "An upgrade is still indexing older runs, so more may match once it has finished.";
  return [...(skipped_projects.length > 0 ? [skipped] : []), ...(reindexing ? [unindexed] : [])];
}

function paragraphs(texts: readonly string[]): ReactElement[] | undefined {
  return texts.length === 0 ? undefined : texts.map((text) => <p key={text}>{text}</p>);
}

function Removed({ title, done }: { title: string; done: Deletion }): ReactElement {
  const kept = done.related > 0 ? [`Kept ${plural(done.related, "related run")}.`] : [];
  return (
    <Notice tone="good" title={title}>
      {paragraphs([...kept, ...caveatsOf(done), ...done.remains])}
    </Notice>
  );
}

const WAYS = {
  erase: {
    icon: Eraser,
    button: "Erase bodies",
    verb: "Erase the bodies of",
    past: "Erased the bodies of",
    submit: "Erase for good",
  },
  delete: { icon: Trash2, button: "Delete", verb: "Delete", past: "Deleted", submit: "Delete for good" },
};

type Way = keyof typeof WAYS;

/** An end user whose runs have expired may still be named in a saved view, which the deletion of no runs takes. */
function DeleteViews({ chosen, count }: { chosen: RemovalSelection; count: DeletionCount }): ReactElement {
  const change = useChange();
  async function remove(): Promise<ReactElement> {
    await change<Deletion>("POST", "/api/storage/delete", { ...chosen, as_of: count.as_of });
    return <Notice tone="good" title="Any saved views that named them are deleted." />;
  }
  return (
    <FormDialog
      title="Delete saved views?"
      description={`This deletes every saved view that filters for runs ${descriptionOf(chosen)}.`}
      trigger={
        <Button size="sm" className="mt-2" icon={Trash2}>
          Delete saved views that name them
        </Button>
      }
      submit={WAYS.delete.submit}
      danger
      onSubmit={remove}
    />
  );
}

export function ConfirmRemoval({ chosen, count }: { chosen: RemovalSelection; count: DeletionCount }): ReactElement {
  const change = useChange();
  const [withRelated, setWithRelated] = useState(false);
  const [done, setDone] = useState<ReactElement>();
  const [, setDeletedProject] = useDeletedProject();
  const router = useRouter();
  const removed = chosen.by === "project" && chosen.project !== "default" ? chosen.project : null;
  const andProject = (way: Way): string =>
    removed === null || way === "erase" ? "" : `, and the project with its keys and grants`;
  const related = plural(count.related, "related run");

  if (done !== undefined) return done;
  const found = `${plural(count.runs, "run")} ${descriptionOf(chosen)}`;
  if (count.runs + count.related === 0 && removed === null)
    return (
      <Notice title={`Found ${found}.`}>
        {paragraphs(caveatsOf(count))}
        {chosen.by === "user" && <DeleteViews chosen={chosen} count={count} />}
      </Notice>
    );

  async function remove(way: Way, name?: string): Promise<undefined> {
    if (chosen.by === "project" && name?.trim() !== chosen.project) throw new Error("That is not the project's name.");
    const body = { ...chosen, as_of: count.as_of, ...(withRelated && { with_related: true }) };
    const result = await change<Deletion>("POST", `/api/storage/${way}`, body);
    const also = withRelated ? ", related runs included" : andProject(way);
    const title = `${WAYS[way].past} ${plural(result.runs, "run")} ${descriptionOf(chosen)}${also}.`;
    const notice = <Removed title={title} done={result} />;
    setDone(notice);
    if (removed === null || way === "erase") return;
    setDeletedProject(notice);
    // The project's own pages went with it.
    if (location.pathname !== STORAGE_PATH) router.replace(STORAGE_PATH);
  }
  const runs = plural(count.runs + (withRelated ? count.related : 0), "run");
  const kept = count.kept > 0 && `That includes ${plural(count.kept, "run")} that an admin chose to keep.`;
  function confirmation(way: Way): ReactElement {
    const { icon, button, verb, submit } = WAYS[way];
    const taken = `${found}${withRelated ? `, and ${related}` : andProject(way)}`;
    return (
      <FormDialog
        title={`${verb} ${removed === null || way === "erase" ? runs : `the project ${removed}`}?`}
        description={
          way === "delete"
            ? `This deletes ${taken}. Their logs, files and links go for good.`
            : `This erases the prompts, answers, tool data, files and notes at bodies of ${taken}. Steps, timing, tokens and cost stay.`
        }
        trigger={
          <Button size="sm" variant={way === "delete" ? "danger" : undefined} icon={icon}>
            {button}
          </Button>
        }
        submit={submit}
        danger
        onSubmit={({ name }) => remove(way, name)}
      >
        {kept && <Notice tone="warn">{kept}</Notice>}
        {chosen.by === "project" && (
          <Field label="Type the project's name">
            <Input name="name" required autoComplete="off" placeholder={chosen.project} />
          </Field>
        )}
      </FormDialog>
    );
  }
  return (
    <Notice tone="warn" title={`Found ${found}.`}>
      {paragraphs(
        removed === null ? caveatsOf(count) : ["The project goes too if you delete them, with its keys and grants."],
      )}
      {kept && <p>{kept}</p>}
      {count.related > 0 && (
        <Checkbox
          label={`Also take ${related}: child runs and later turns that name no end user, but may hold their words`}
          checked={withRelated}
          onChange={({ target }) => setWithRelated(target.checked)}
        />
      )}
      <div className="mt-2 flex flex-wrap gap-2">
        {(count.runs > 0 || withRelated) && confirmation("erase")}
        {confirmation("delete")}
      </div>
    </Notice>
  );
}
