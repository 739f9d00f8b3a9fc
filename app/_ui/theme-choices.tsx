"use client";

import { useState, type ReactElement } from "react";
import { MenuChoices, MenuLabel } from "./menu";
import { applyTheme, currentTheme, type Theme } from "./theme";

const CHOICES = [
  { value: "system", label: "Same as the system" },
  { value: "light", label: "Light" },
  { value: "dark", label: "Dark" },
] as const;

/** The theme switch, as a part of a Menu. */
export function ThemeChoices(): ReactElement {
  const [theme, setTheme] = useState(currentTheme);
  function choose(next: Theme): void {
    applyTheme(next);
    setTheme(next);
  }
  return (
    <>
      <MenuLabel>Theme</MenuLabel>
      <MenuChoices value={theme} choices={CHOICES} onChange={choose} />
    </>
  );
}
