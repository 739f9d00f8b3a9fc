import { Trash2 } from "lucide-react";
import { useState, type ReactElement } from "react";
import { FormDialog } from "@/app/_access/form-dialog";
import { useChange } from "@/app/_access/use-change";
import { Button } from "@/app/_ui/button";
import { Checkbox, Field, Input } from "@/app/_ui/field";
import { plural } from "@/app/_ui/format";
import { Notice } from "@/app/_ui/notice";
import type { Deletion, DeletionCount } from "@/lib/features/retention/delete-runs";
import type { Selection } from "@/lib/features/retention/selection";

function descriptionOf(chosen: Selection): string {
  const where = `in ${chosen.project ?? "any project"}`;
  switch (chosen.by) {
    case "user":
      return `of the end user “${chosen.value}” ${where}`;
    case "tag":
      return `with the tag “${chosen.value}” ${where}`;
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

function Deleted({ title, done }: { title: string; done: Deletion }): ReactElement {
  const kept = done.related > 0 ? [`Kept ${plural(done.related, "related run")}.`] : [];
  const pending = done.objects_pending ? ["The bucket is out of reach, so their objects go once it is back."] : [];
  return (
    <Notice tone="good" title={title}>
      {paragraphs([...kept, ...caveatsOf(done), ...pending, ...done.remains])}
    </Notice>
  );
}

export function ConfirmDeletion({ chosen, count }: { chosen: Selection; count: DeletionCount }): ReactElement {
  const change = useChange();
  const [withRelated, setWithRelated] = useState(false);
  const [done, setDone] = useState<Deletion>();
  const removed = chosen.by === "project" && chosen.project !== "default" ? chosen.project : null;
  const andProject = removed === null ? "" : `, and the project with its keys and grants`;
  const related = plural(count.related, "related run");

  if (done !== undefined) {
    const also = withRelated ? ", related runs included" : andProject;
    return <Deleted title={`Deleted ${plural(done.runs, "run")} ${descriptionOf(chosen)}${also}.`} done={done} />;
  }
  const found = `${plural(count.runs, "run")} ${descriptionOf(chosen)}`;
  if (count.runs === 0 && removed === null)
    return <Notice title={`Found ${found}.`}>{paragraphs(caveatsOf(count))}</Notice>;

  async function remove({ name }: { name?: string }): Promise<undefined> {
    if (chosen.by === "project" && name?.trim() !== chosen.project) throw new Error("That is not the project's name.");
    const body = { ...chosen, as_of: count.as_of, ...(withRelated && { with_related: true }) };
    setDone(await change<Deletion>("POST", "/api/storage/delete", body));
  }
  const runs = count.runs + (withRelated ? count.related : 0);
  const confirmation = (
    <FormDialog
      title={`Delete ${removed === null ? plural(runs, "run") : `the project ${removed}`}?`}
      description={`This deletes ${found}${withRelated ? `, and ${related}` : andProject}. Their logs, files and links go for good.`}
      trigger={
        <Button size="sm" variant="danger" icon={Trash2}>
          Delete
        </Button>
      }
      submit="Delete for good"
      danger
      onSubmit={remove}
    >
      {chosen.by === "project" && (
        <Field label="Type the project's name">
          <Input name="name" required autoComplete="off" placeholder={chosen.project} />
        </Field>
      )}
    </FormDialog>
  );
  return (
    <Notice tone="warn" title={`Found ${found}.`} action={confirmation}>
      {paragraphs(removed === null ? caveatsOf(count) : ["The project goes too, with its keys and grants."])}
      {count.related > 0 && (
        <Checkbox
          label={`Also delete ${related}: child runs and later turns that name no end user, but may hold their words`}
          checked={withRelated}
          onChange={({ target }) => setWithRelated(target.checked)}
        />
      )}
    </Notice>
  );
}
