import type { ReactElement } from "react";
import { Select } from "@/app/_ui/field";
import { LEVELS, reaches, type Level } from "@/lib/levels/level";
import { useScene, type Scene } from "../scene";

const READERS: Record<Level, string> = {
  names: "For every level",
  usage: "For usage and bodies",
  bodies: "For bodies only",
};

/** A run that keeps no bodies takes no note at that level. */
export function highestNoteLevel({ source, run }: Scene): Level {
  return run.stored && source.level === "bodies" ? "usage" : source.level;
}

export function LevelChoice({
  value,
  lowest = "names",
  onChange,
}: {
  value: Level;
  lowest?: Level;
  onChange: (level: Level) => void;
}): ReactElement | null {
  const highest = highestNoteLevel(useScene());
  const levels = LEVELS.filter((level) => reaches(highest, level) && reaches(level, lowest));
  if (levels.length < 2) return null;
  return (
    <Select
      compact
      aria-label="Who can read it"
      value={value}
      onChange={({ target }) => onChange(target.value as Level)}
      className="mr-auto min-w-0"
    >
      {levels.map((level) => (
        <option key={level} value={level}>
          {READERS[level]}
        </option>
      ))}
    </Select>
  );
}
