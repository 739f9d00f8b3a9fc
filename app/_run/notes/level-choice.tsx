import type { ReactElement } from "react";
import { Select } from "@/app/_ui/field";
import { LEVELS, reaches, type Level } from "@/lib/levels/level";
import { useScene } from "../scene";

const READERS: Record<Level, string> = {
  names: "For every level",
  usage: "For usage and bodies",
  bodies: "For bodies only",
};

export function LevelChoice({
  value,
  lowest = "names",
  onChange,
}: {
  value: Level;
  lowest?: Level;
  onChange: (level: Level) => void;
}): ReactElement | null {
  const { source } = useScene();
  const levels = LEVELS.filter((level) => reaches(source.level, level) && reaches(level, lowest));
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
