import { Plus } from "lucide-react";
import type { ReactElement } from "react";
import { FormDialog } from "@/app/_access/form-dialog";
import { adminApi, useChange } from "@/app/_access/use-change";
import { Button } from "@/app/_ui/button";
import { Field, Input } from "@/app/_ui/field";

/** Adds something that needs only a name. */
export function NameDialog({ noun, hint }: { noun: "team" | "project"; hint: string }): ReactElement {
  const change = useChange();
  return (
    <FormDialog
      title={`New ${noun}`}
      trigger={
        <Button variant="primary" icon={Plus}>
          New {noun}
        </Button>
      }
      submit={`Create ${noun}`}
      onSubmit={(values) => change("POST", adminApi(`${noun}s`), values)}
    >
      <Field label="Name" hint={hint}>
        <Input name="name" required autoComplete="off" />
      </Field>
    </FormDialog>
  );
}
