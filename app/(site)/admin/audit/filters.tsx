import Form from "next/form";
import type { ReactElement } from "react";
import { Button, ButtonLink } from "@/app/_ui/button";
import { Field, Input, Select } from "@/app/_ui/field";
import { withQuery } from "@/app/_ui/paths";

export function Filters({ filter, projects }: { filter: Record<string, string>; projects: string[] }): ReactElement {
  const { kind, person, project, run, since, until } = filter;
  return (
    <Form
      action="/admin/audit"
      prefetch={false}
      className="flex flex-wrap items-end gap-3 text-xs [&>div]:w-32 [&>div]:grow"
    >
      <Field label="Kind">
        <Select name="kind" defaultValue={kind}>
          <option value="">Everything</option>
          <option value="changes">Changes</option>
          <option value="sign-ins">Sign-ins</option>
          <option value="reads">Reads</option>
        </Select>
      </Field>
      <Field label="Person">
        <Input name="person" defaultValue={person} placeholder="Anyone" />
      </Field>
      <Field label="Project">
        <Select name="project" defaultValue={project}>
          <option value="">Any</option>
          {projects.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
      </Field>
      <Field label="Run id">
        <Input name="run" defaultValue={run} placeholder="Any" />
      </Field>
      <Field label="From (UTC)">
        <Input name="since" type="date" defaultValue={since} />
      </Field>
      <Field label="To (UTC)">
        <Input name="until" type="date" defaultValue={until} />
      </Field>
      <Button type="submit">Filter</Button>
      {project && run && (
        <ButtonLink href={withQuery("/admin/audit/run", { project, run })}>Who can read it</ButtonLink>
      )}
      {Object.keys(filter).length > 0 && (
        <ButtonLink variant="ghost" href="/admin/audit">
          Clear
        </ButtonLink>
      )}
    </Form>
  );
}
