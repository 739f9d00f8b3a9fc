import {
  Ban,
  CircleCheck,
  Ellipsis,
  KeyRound,
  Mail,
  Shield,
  ShieldOff,
  Trash2,
  Unlink,
  type LucideIcon,
} from "lucide-react";
import { useState, type ReactElement } from "react";
import { FormDialog, ShownOnce } from "@/app/_access/form-dialog";
import { adminApi, useChange } from "@/app/_access/use-change";
import { Button } from "@/app/_ui/button";
import { Menu, MenuItem } from "@/app/_ui/menu";
import type { Person } from "@/lib/access/directory";
import type { Invited } from "@/lib/access/sign-in/invitations";
import { InvitationLinks } from "./invite";

interface Choice {
  label: string;
  icon: LucideIcon;
  effect: string;
  danger?: boolean;
  run: () => Promise<ReactElement | undefined>;
}

function useChoices({ email, admin, state, bound, invitation_ended }: Person, passwords: boolean): Choice[] {
  const change = useChange();
  const path = adminApi("users", email);
  const linksEnd = admin && passwords ? " Unused invitations and reset links that they made end for good." : "";
  const keysStay = admin ? " Ingest keys that they made work until you revoke them." : "";
  const choices: (Choice | false)[] = [
    passwords &&
      state === "invited" && {
        label: "Invite again",
        icon: Mail,
        effect: `The new link works once, for 7 days.${invitation_ended ? "" : " The earlier one stops working."}`,
        run: async () => (
          <InvitationLinks {...await change<Invited>("POST", adminApi("users"), { addresses: email })} />
        ),
      },
    passwords &&
      state === "active" && {
        label: "Reset password",
        icon: KeyRound,
        effect: "You get a link to pass on, which works once, for a day. Using it signs them out everywhere.",
        run: async () => <ShownOnce secret={(await change<{ url: string }>("POST", `${path}/reset`)).url} />,
      },
    bound && {
      label: "Reset single sign-on",
      icon: Unlink,
      effect: "They are signed out. Whoever next comes from the identity provider with this address gets this account.",
      run: () => change("PATCH", path, { unbind: true }),
    },
    {
      label: admin ? "Remove admin role" : "Make admin",
      icon: admin ? ShieldOff : Shield,
      effect: admin
        ? `They keep their levels, and their alerts go on.${linksEnd}${keysStay}`
        : "Admins manage people, projects and grants, their own included. The role itself reveals no run.",
      run: () => change("PATCH", path, { admin: !admin }),
    },
    state === "disabled"
      ? {
          label: "Enable",
          icon: CircleCheck,
          effect: "They can sign in again, and their tokens, links and alerts work again.",
          run: () => change("PATCH", path, { disabled: false }),
        }
      : {
          label: "Disable",
          icon: Ban,
          danger: true,
          effect: `They are signed out, and their tokens, links and alerts stop at once. You can enable them again.${linksEnd}${keysStay}`,
          run: () => change("PATCH", path, { disabled: true }),
        },
    state !== "active" && {
      label: "Remove",
      icon: Trash2,
      danger: true,
      effect:
        "Their grants, tokens and links are deleted, their alerts stop, and their notes lose their name. The audit log keeps what they did.",
      run: () => change("DELETE", path),
    },
  ];
  return choices.filter((choice) => choice !== false);
}

export function PersonMenu({ person, passwords }: { person: Person; passwords: boolean }): ReactElement {
  const choices = useChoices(person, passwords);
  const [chosen, setChosen] = useState<Choice | null>(null);
  return (
    <>
      <Menu
        align="end"
        trigger={<Button variant="ghost" size="square" icon={Ellipsis} aria-label={`Manage ${person.email}`} />}
      >
        {choices.map((choice) => (
          <MenuItem key={choice.label} icon={choice.icon} danger={choice.danger} onSelect={() => setChosen(choice)}>
            {choice.label}
          </MenuItem>
        ))}
      </Menu>
      {chosen && (
        <FormDialog
          title={chosen.label}
          description={person.email}
          submit={chosen.label}
          danger={chosen.danger}
          onSubmit={chosen.run}
          onClose={() => setChosen(null)}
        >
          <p>{chosen.effect}</p>
        </FormDialog>
      )}
    </>
  );
}
