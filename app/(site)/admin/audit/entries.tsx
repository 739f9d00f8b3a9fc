import Link from "next/link";
import type { ReactElement } from "react";
import { ListTable } from "@/app/_access/list-table";
import { VIA_WORDS } from "@/app/_access/via";
import { Badge } from "@/app/_ui/badge";
import { formatCount, plural } from "@/app/_ui/format";
import { withQuery } from "@/app/_ui/paths";
import { Td } from "@/app/_ui/table";
import { Time } from "@/app/_ui/time";
import type { AuditEntry } from "@/lib/access/audit/read";
import { READ_LEVELS } from "@/lib/access/note-reads";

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
  "user.unbind": "Reset single sign-on",
  "user.remove": "Removed a person",
  "password.reset": "Made a reset link",
  "password.set": "Set a password",
  "team.add": "Added a team",
  "team.remove": "Removed a team",
  "team.join": "Put in a team",
  "team.leave": "Took out of a team",
  "team.unsynced": "Teams not updated",
  "project.add": "Added a project",
  "project.set": "Changed settings",
  "grant.set": "Set a grant",
  "token.create": "Made a token",
  "token.revoke": "Revoked a token",
  "key.create": "Made an ingest key",
  "key.revoke": "Revoked an ingest key",
  "link.create": "Shared a run",
  "link.revoke": "Revoked a link",
  "label.open": "Opened a label",
  "label.close": "Closed a label",
  "project.embed": "Set embedding origins",
  "project.approvers": "Set approvers",
  "request.create": "Asked to see a run",
  "request.approve": "Approved a request",
  "request.decline": "Declined a request",
  "request.end": "Ended a request",
  "request.expire": "Approval ran out",
  "run.read": "Read a run",
  "run.open_usage": "Opened a run at usage",
  "run.open_names": "Opened a run at names",
  "run.export": "Exported",
  "run.search": "Searched runs",
  "run.list": "Listed runs",
  "runs.erase": "Erased bodies",
  "runs.delete": "Deleted runs",
  "project.delete": "Deleted a project",
  "secrets.rotate": "Replaced the site's secrets",
  "problem.decide": "Decided on a problem",
  "alert.create": "Added an alert",
  "alert.change": "Changed an alert",
  "alert.pause": "Paused an alert",
  "alert.resume": "Resumed an alert",
  "alert.remove": "Removed an alert",
  "price.set": "Set a price",
  "price.remove": "Removed a price",
  "agent.rename": "Renamed an agent",
};

function Subject({ action, project, subject }: AuditEntry): ReactElement {
  if (!/^(run|link|request)\./.test(action) || subject === null) return <>{subject}</>;
  return (
    <Link href={withQuery("/admin/audit/run", { project, run: subject })} prefetch={false} className="link">
      {subject}
    </Link>
  );
}

const ISO_TIME = /(\d{4}-\d\d-\d\dT[\d:.]+Z)/;
const LINK_ID = /\b([\da-f]{8})(?:-[\da-f]{4}){3}-[\da-f]{12}\b/;

/** With its times as the page writes them, and a link's id cut short. The title and the CSV have it as it was recorded. */
function Detail({ detail }: { detail: string }): ReactElement {
  const pieces = detail.replace(LINK_ID, "$1…").split(ISO_TIME);
  return (
    <span className="block text-xs text-muted" title={detail}>
      {pieces.map((piece, at) => (at % 2 === 1 && Date.parse(piece) ? <Time key={at} at={piece} /> : piece))}
    </span>
  );
}

function Repeats({ action, count }: AuditEntry): ReactElement {
  const isRead = action in READ_LEVELS;
  return (
    <Badge
      className="ml-2"
      title={isRead ? "Within one hour. One visit to a page makes several." : "Repeats within one hour"}
    >
      {isRead ? plural(count, "request") : `×${formatCount(count)}`}
    </Badge>
  );
}

export function Entries({ entries }: { entries: readonly AuditEntry[] }): ReactElement {
  return (
    <ListTable
      label="Audit log"
      className="[&_td]:py-2 [&_td]:align-baseline"
      columns={["When", "Who", "What", "Project", "Subject"]}
      empty="No entry matches."
    >
      {entries.map((entry) => (
        <tr key={entry.id} className="wrap-anywhere">
          <Td className="w-0 whitespace-nowrap text-muted">
            <Time at={entry.at} />
          </Td>
          <Td className="sm:w-1/4">
            {entry.actor} <span className="text-xs whitespace-nowrap text-faint">· {VIA_WORDS[entry.via]}</span>
          </Td>
          <Td>
            <span className="font-medium">{ACTIONS[entry.action] ?? entry.action}</span>
            {entry.count > 1 && <Repeats {...entry} />}
            {entry.detail && <Detail detail={entry.detail} />}
          </Td>
          <Td className="text-muted sm:w-1/8">{entry.project}</Td>
          <Td className="sm:w-1/5 sm:max-w-0 sm:truncate" title={entry.subject ?? undefined}>
            <Subject {...entry} />
          </Td>
        </tr>
      ))}
    </ListTable>
  );
}
