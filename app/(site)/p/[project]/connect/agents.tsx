import { useState, type ReactElement } from "react";
import { api } from "@/app/_ui/api";
import { Button } from "@/app/_ui/button";
import { Dialog, DialogActions } from "@/app/_ui/dialog";
import { Field, Input } from "@/app/_ui/field";
import { UNKNOWN } from "@/app/_ui/format";
import { Section } from "@/app/_ui/page-header";
import { projectApiPath } from "@/app/_ui/paths";
import { Table, Td, Th } from "@/app/_ui/table";
import { Time } from "@/app/_ui/time";
import { useAction } from "@/app/_ui/use-action";
import type { Connection } from "@/lib/runs/connect/connection";

interface Renaming {
  project: string;
  onRenamed(): Promise<void>;
}

function Rename({ project, agent, onRenamed }: Renaming & { agent: Connection["agents"][number] }): ReactElement {
  const [open, setOpen] = useState(false);
  const [name, setName] = useState(agent.name);
  const save = useAction(async () => {
    await api("PATCH", `${projectApiPath(project)}/agents/${agent.id}`, { name });
    await onRenamed();
    setOpen(false);
  });
  return (
    <Dialog
      title="Rename the agent"
      description="Its later runs carry the new name. Earlier runs are evidence, and keep theirs."
      trigger={<Button size="sm">Rename</Button>}
      open={open}
      onOpenChange={setOpen}
    >
      <form action={() => save.run()}>
        <Field label="Name" hint="Letters, digits, dots, hyphens and underscores." error={save.error}>
          <Input required value={name} onChange={(event) => setName(event.target.value)} />
        </Field>
        <DialogActions>
          <Button type="submit" variant="primary" busy={save.busy}>
            Save
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}

export function Agents({ agents, ...renaming }: Renaming & Pick<Connection, "agents">): ReactElement {
  return (
    <Section
      title="Proviras agents"
      description="The SDK registers one agent for each home folder, mostly with no name."
    >
      <Table label="Proviras agents">
        <thead>
          <tr>
            <Th>Name</Th>
            <Th>Platform</Th>
            <Th>First seen</Th>
            <Th>
              <span className="sr-only">Actions</span>
            </Th>
          </tr>
        </thead>
        <tbody>
          {agents.map((agent) => (
            <tr key={agent.id}>
              <Td className="font-medium">{agent.name}</Td>
              <Td>{agent.platform ?? UNKNOWN}</Td>
              <Td className="whitespace-nowrap text-muted">
                <Time at={agent.since} />
              </Td>
              <Td className="text-right">
                <Rename agent={agent} {...renaming} />
              </Td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}
