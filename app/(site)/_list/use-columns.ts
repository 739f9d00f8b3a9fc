import { useState } from "react";
import type { ShellProject } from "@/app/_ui/shell/site-nav";
import { higherOf, reaches, type Level } from "@/lib/levels/level";
import type { HiddenFilters } from "@/lib/reader/filter/hidden";
import { COLUMNS_COOKIE } from "./address";
import { COLUMN_NAMES, COLUMNS, type Column, type ColumnName } from "./columns";

const YEAR_SECONDS = 365 * 24 * 3600;

export interface Columns {
  shown: ColumnName[];
  /** Nobody chose them, so those that a narrow screen has no room for are left out. */
  isDefault: boolean;
  /** The level that a column needs, where the reader has it in none of the projects. */
  lacks: (name: ColumnName) => Level | undefined;
  /** Null goes back to the default. */
  choose: (names: readonly string[] | null) => void;
}

interface Sources {
  projects: readonly ShellProject[];
  hidden: HiddenFilters;
  /** From the cookie, so that the server draws the same table. */
  remembered: readonly string[] | null;
  hasScores: boolean;
}

export function useColumns({ projects, hidden, remembered, hasScores }: Sources): Columns {
  const [names, setNames] = useState(remembered);
  const highest = projects.map(({ level }) => level).reduce<Level | null>(higherOf, null) ?? "names";
  function lacks(name: ColumnName): Level | undefined {
    const { level = "names", filter }: Column = COLUMNS[name];
    if (filter !== undefined) return hidden[filter]?.isEverywhere ? hidden[filter].needs : undefined;
    return reaches(highest, level) ? undefined : level;
  }
  const isWanted = (name: ColumnName): boolean => {
    const { isDefault }: Column = COLUMNS[name];
    return names?.includes(name) ?? isDefault?.({ projects: projects.length, highest, hasScores }) ?? false;
  };
  return {
    shown: COLUMN_NAMES.filter((name) => isWanted(name) && lacks(name) === undefined),
    isDefault: names === null,
    lacks,
    choose(chosen) {
      setNames(chosen);
      // An empty cookie would read as none.
      const value = chosen === null ? "; max-age=0" : `${["began", ...chosen].join(".")}; max-age=${YEAR_SECONDS}`;
      document.cookie = `${COLUMNS_COOKIE}=${value}; path=/; samesite=lax`;
    },
  };
}
