"use client";

import { Plus } from "lucide-react";
import type { ReactElement } from "react";
import type { ListedToken } from "@/lib/access/token-list";
import { Badge } from "../_ui/badge";
import { Button } from "../_ui/button";
import { Field, Input, Select } from "../_ui/field";
import { projectApiPath } from "../_ui/paths";
import { Td } from "../_ui/table";
import { EndField, endOf, TimeOrNever } from "./end-field";
import { FormDialog, ShownOnce } from "./form-dialog";
import { ActionCell, ListTable } from "./list-table";
import { useChange } from "./use-change";

const STOPPED = {
  disabled: "Stopped while they are disabled",
  lapsed: "Stopped until they sign in again",
};

interface TokenTableProps {
  label: string;
  tokens: readonly ListedToken[];
  /** The heading of the owners' column, if there is one. */
  owner?: string;
}

export function TokenTable({ label, tokens, owner }: TokenTableProps): ReactElement {
  const change = useChange();
  return (
    <ListTable
      label={label}
      columns={["Name", owner ?? false, "Last used", "Expires", ""]}
      empty={`No ${label.toLowerCase()} yet.`}
    >
      {tokens.map((token) => (
        <tr key={token.id}>
          <Td className="min-w-36 font-medium">{token.name}</Td>
          {owner && (
            <Td className="py-2 whitespace-nowrap">
              {token.owner}
              {token.stopped && !token.expired && (
                <span className="block text-xs text-warn">{STOPPED[token.stopped]}</span>
              )}
            </Td>
          )}
          <Td className="text-muted">
            <TimeOrNever at={token.last_used_at} />
          </Td>
          <Td className="text-muted">
            {token.expired ? <Badge>Expired</Badge> : <TimeOrNever at={token.expires_at} />}
          </Td>
          <ActionCell>
            <FormDialog
              title={`Revoke ${token.name}?`}
              description="Whatever uses it is refused from now on. This cannot be undone."
              trigger={
                <Button size="sm" variant="ghost" aria-label={`Revoke ${token.name}`}>
                  Revoke
                </Button>
              }
              submit="Revoke"
              danger
              onSubmit={() => change("DELETE", `/api/tokens/${token.id}`)}
            />
          </ActionCell>
        </tr>
      ))}
    </ListTable>
  );
}

/** With projects it makes an ingest key, and otherwise a personal token. */
export function NewToken({ projects }: { projects?: readonly string[] }): ReactElement {
  const change = useChange();
  const noun = projects ? "key" : "token";
  return (
    <FormDialog
      title={projects ? "New ingest key" : "New personal token"}
      trigger={
        <Button variant={projects && "primary"} icon={Plus}>
          New {noun}
        </Button>
      }
      submit={`Create ${noun}`}
      onSubmit={async ({ name, project, ...end }) => {
        const path = project === undefined ? "/api/tokens" : `${projectApiPath(project)}/keys`;
        const { secret } = await change<{ secret: string }>("POST", path, { name, expires_at: endOf(end) });
        return <ShownOnce secret={secret} />;
      }}
    >
      <Field label="Name" hint="What will use it.">
        <Input name="name" required maxLength={100} autoComplete="off" />
      </Field>
      {projects && (
        <Field label="Project">
          <Select name="project">
            {projects.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </Field>
      )}
      <EndField days={projects ? undefined : 90} />
    </FormDialog>
  );
}
