import Link from "next/link";
import type { ReactElement } from "react";
import { ListTable } from "@/app/_access/list-table";
import { VIA_WORDS } from "@/app/_access/via";
import { Badge } from "@/app/_ui/badge";
import { formatCount } from "@/app/_ui/format";
import { withQuery } from "@/app/_ui/paths";
import { Td } from "@/app/_ui/table";
import { Time } from "@/app/_ui/time";
import type { AuditEntry } from "@/lib/access/audit/read";

const ACTIONS: Record<string, string> = {
  "site.setup": "Set up the site",
  "session.start": "Signed in",
  "session.refuse": "Failed to sign in",
  "session.end_all": "Signed out everywhere",
  "user.add": "Added a person",
  "user.invite": "Invited",
  "user.promote": "Made admin",
  "user.demote": "Removed admin role",
  "user.disable": "Disabled",
  "user.enable": "Enabled",
  "user.remove": "Removed a person",
  "password.reset": "Made a reset link",
  "password.set": "Set a password",
  "team.add": "Added a team",
  "team.remove": "Removed a team",
  "team.join": "Put in a team",
  "team.leave": "Took out of a team",
  "project.add": "Added a project",
  "project.set": "Changed settings",
  "grant.set": "Set a grant",
  "token.create": "Made a token",
  "token.revoke": "Revoked a token",
  "key.create": "Made an ingest key",
  "key.revoke": "Revoked an ingest key",
  "link.create": "Shared a run",
  "link.revoke": "Revoked a link",
  "run.read": "Read a run",
  "run.export": "Exported",
  "run.search": "Searched runs",
  "run.list": "Listed runs",
  "runs.delete": "Deleted runs",
  "project.delete": "Deleted a project",
  "price.set": "Set a price",
  "price.remove": "Removed a price",
  "agent.rename": "Renamed an agent",
};

function Subject({ action, project, subject }: AuditEntry): ReactElement {
  if (!/^(run|link)\./.test(action) || subject === null) return <>{subject}</>;
  return (
    <Link href={withQuery("/admin/audit/run", { project, run: subject })} prefetch={false} className="link">
      {subject}
    </Link>
  );
}

export function Entries({ entries }: { entries: readonly AuditEntry[] }): ReactElement {
  return (
    <ListTable
      label="Audit log"
      columns={["When", "Who", "By", "What", "Project", "Subject", "Detail"]}
      empty="No entry matches."
    >
      {entries.map((entry) => (
        <tr key={entry.id} className="whitespace-nowrap">
          <Td className="text-muted">
            <Time at={entry.at} />
          </Td>
          <Td>{entry.actor}</Td>
          <Td className="text-muted">{VIA_WORDS[entry.via]}</Td>
          <Td className="font-medium">
            {ACTIONS[entry.action] ?? entry.action}
            {entry.count > 1 && (
              <Badge className="ml-2" title="Requests within one hour">
                ×{formatCount(entry.count)}
              </Badge>
            )}
          </Td>
          <Td className="text-muted">{entry.project}</Td>
          <Td className="max-w-48 truncate" title={entry.subject ?? undefined}>
            <Subject {...entry} />
          </Td>
          <Td className="w-full max-w-0 min-w-40 truncate text-muted" title={entry.detail ?? undefined}>
            {entry.detail}
          </Td>
        </tr>
      ))}
    </ListTable>
  );
}
