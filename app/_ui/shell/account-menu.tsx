"use client";

import { KeyRound, LogOut, Settings, UserRound } from "lucide-react";
import type { ReactElement } from "react";
import { Menu, MenuItem, MenuLabel, MenuSeparator } from "../menu";
import { signOut } from "../sign-out";
import { useOwnTab } from "../tab-storage";
import { ThemeChoices } from "../theme-choices";

export interface ShellUser {
  email: string;
  admin: boolean;
}

export function AccountMenu({ user }: { user: ShellUser }): ReactElement {
  useOwnTab(user.email);
  const trigger = (
    <button
      type="button"
      aria-label="Account menu"
      className="grid size-7 shrink-0 place-items-center rounded-full border border-line-strong bg-raised text-xs font-semibold text-muted uppercase hover:text-ink"
    >
      {[...user.email][0]}
    </button>
  );
  return (
    <Menu trigger={trigger} align="end">
      <MenuLabel>{user.email}</MenuLabel>
      <MenuItem icon={UserRound} href="/account">
        Account
      </MenuItem>
      <MenuItem icon={KeyRound} href="/requests">
        Access requests
      </MenuItem>
      {user.admin && (
        <MenuItem icon={Settings} href="/admin">
          Admin
        </MenuItem>
      )}
      <MenuSeparator />
      <ThemeChoices />
      <MenuSeparator />
      <MenuItem icon={LogOut} onSelect={() => void signOut()}>
        Sign out
      </MenuItem>
    </Menu>
  );
}
