import { UserPlus } from "lucide-react";
import { useState, type ReactElement } from "react";
import { FormDialog } from "@/app/_access/form-dialog";
import { adminApi, useChange } from "@/app/_access/use-change";
import { Button } from "@/app/_ui/button";
import { CopyButton } from "@/app/_ui/copy-button";
import { Field, Select, Textarea } from "@/app/_ui/field";
import { plural } from "@/app/_ui/format";
import { readAddressList } from "@/lib/access/address-list";
import type { Team } from "@/lib/access/directory";
import type { Invited } from "@/lib/access/sign-in/invitations";
import { messageOf } from "@/lib/errors/refusal";

function readingOf(text: string): string {
  if (text.trim() === "") return "One address, or a list pasted from a mail or a spreadsheet.";
  try {
    const { addresses, skipped } = readAddressList(text);
    const left =
      skipped.length === 0
        ? ""
        : ` Skipping ${plural(skipped.length, "line")} with none: ${skipped.slice(0, 5).join(" / ")}`;
    return `${plural(addresses.length, "address", "addresses")}: ${addresses.join(", ")}.${left}`;
  } catch (error) {
    return messageOf(error);
  }
}

function Addresses(): ReactElement {
  const [text, setText] = useState("");
  return (
    <Field label="Email addresses" hint={<span className="line-clamp-6 wrap-anywhere">{readingOf(text)}</span>}>
      <Textarea
        name="addresses"
        required
        spellCheck={false}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
    </Field>
  );
}

export function InvitationLinks({ people }: Pick<Invited, "people">): ReactElement {
  const lines = people.flatMap(({ email, url }) => (url === null ? [] : [`${email}\t${url}`]));
  return (
    <>
      {lines.length > 0 && (
        <p className="text-muted">
          Runglass sends no mail, so pass each link on yourself. They are not shown again, and each replaces any earlier
          invitation.
        </p>
      )}
      <ul className="divide-y rounded-lg border">
        {people.map(({ email, url, disabled }) => (
          <li key={email} className="flex items-center justify-between gap-2 py-2 pr-2 pl-3">
            <div className="min-w-0">
              <p className="truncate font-medium">{email}</p>
              <p className="truncate text-xs text-faint">
                {url ?? (disabled ? "Is disabled" : "Has an account already")}
              </p>
            </div>
            {url && <CopyButton text={url} label={`Copy the link for ${email}`} />}
          </li>
        ))}
      </ul>
      {lines.length > 1 && <CopyButton text={lines.join("\n")} label="Copy all" labelled className="self-start" />}
    </>
  );
}

export function Invite({ teams }: { teams: readonly Team[] }): ReactElement {
  const change = useChange();
  return (
    <FormDialog
      title="Invite people"
      description="They see nothing until they, or a team of theirs, have a level."
      trigger={
        <Button variant="primary" icon={UserPlus}>
          Invite
        </Button>
      }
      submit="Create invitations"
      onSubmit={async (values) => <InvitationLinks {...await change<Invited>("POST", adminApi("users"), values)} />}
    >
      <Addresses />
      {teams.length > 0 && (
        <Field label="Team">
          <Select name="team">
            <option value="">No team</option>
            {teams.map(({ name }) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </Select>
        </Field>
      )}
    </FormDialog>
  );
}
