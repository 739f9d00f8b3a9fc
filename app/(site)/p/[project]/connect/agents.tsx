import type { ReactElement } from "react";
import { FormDialog, type Values } from "@/app/_access/form-dialog";
import { ActionCell, ListTable } from "@/app/_access/list-table";
import { api } from "@/app/_ui/api";
import { Button } from "@/app/_ui/button";
import { Field, Input } from "@/app/_ui/field";
import { UNKNOWN } from "@/app/_ui/format";
import { Section } from "@/app/_ui/page-header";
import { projectApiPath } from "@/app/_ui/paths";
import { Td } from "@/app/_ui/table";
import { Time } from "@/app/_ui/time";
import type { ConnectionView } from "@/lib/features/connect/connection";

interface Renaming {
  project: string;
  onRenamed(): Promise<void>;
}

function Rename({ project, agent, onRenamed }: Renaming & { agent: ConnectionView["agents"][number] }): ReactElement {
  async function rename({ name }: Values): Promise<undefined> {
    await api("PATCH", `${projectApiPath(project)}/agents/${agent.id}`, { name });
    await onRenamed();
  }
  return (
    <FormDialog
      title="Rename the agent"
      description="Its later runs carry the new name. Earlier runs are evidence, and keep theirs."
      trigger={<Button size="sm">Rename</Button>}
      submit="Save"
      onSubmit={rename}
    >
      <Field label="Name" hint="Letters, digits, dots, hyphens and underscores.">
        <Input name="name" required autoComplete="off" defaultValue={agent.name} />
      </Field>
    </FormDialog>
  );
}

export function Agents({ agents, ...renaming }: Renaming & Pick<ConnectionView, "agents">): ReactElement {
  return (
    <Section
      title="Proviras agents"
      description="The SDK registers one agent for each home folder, mostly with no name."
    >
      <ListTable
        label="Proviras agents"
        columns={["Name", "Platform", "First seen", ""]}
        empty="No agent has registered."
      >
        {agents.map((agent) => (
          <tr key={agent.id}>
            <Td className="font-medium">{agent.name}</Td>
            <Td>{agent.platform ?? UNKNOWN}</Td>
            <Td className="whitespace-nowrap text-muted">
              <Time at={agent.since} />
            </Td>
            <ActionCell>
              <Rename agent={agent} {...renaming} />
            </ActionCell>
          </tr>
        ))}
      </ListTable>
    </Section>
  );
}
