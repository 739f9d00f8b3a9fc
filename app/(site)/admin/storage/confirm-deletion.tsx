import { Trash2 } from "lucide-react";
import { useState, type ReactElement } from "react";
import { FormDialog } from "@/app/_access/form-dialog";
import { useChange } from "@/app/_access/use-change";
import { Button } from "@/app/_ui/button";
import { Field, Input } from "@/app/_ui/field";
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

export function ConfirmDeletion({ chosen, count }: { chosen: Selection; count: DeletionCount }): ReactElement {
  const change = useChange();
  const [done, setDone] = useState<Deletion>();
  const removed = chosen.by === "project" && chosen.project !== "default" ? chosen.project : null;
  const andProject = removed === null ? "" : `, and the project with its keys and grants`;
  const skipped =
    count.skipped_projects.length > 0 &&
    `Not searched, because your level there hides end users and tags: ${count.skipped_projects.join(", ")}.`;

  if (done !== undefined) {
    return (
      <Notice tone="good" title={`Deleted ${plural(done.runs, "run")} ${descriptionOf(chosen)}${andProject}.`}>
        {skipped} {done.objects_pending && "The bucket is out of reach, so their objects go once it is back."}
      </Notice>
    );
  }
  const found = `${plural(count.runs, "run")} ${descriptionOf(chosen)}`;
  if (count.runs === 0 && removed === null) return <Notice title={`Found ${found}.`}>{skipped}</Notice>;

  async function remove({ name }: { name?: string }): Promise<undefined> {
    if (chosen.by === "project" && name?.trim() !== chosen.project) throw new Error("That is not the project's name.");
    setDone(await change<Deletion>("POST", "/api/storage/delete", chosen));
  }
  const confirmation = (
    <FormDialog
      title={`Delete ${removed === null ? plural(count.runs, "run") : `the project ${removed}`}?`}
      description={`This deletes ${found}${andProject}. Their logs, files and links go for good.`}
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
      {removed === null ? skipped : "The project goes too, with its keys and grants."}
    </Notice>
  );
}
