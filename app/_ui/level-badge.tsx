import type { ReactElement } from "react";
import { LEVELS, reaches, type Level } from "@/lib/levels/level";
import { Badge } from "./badge";

export const LEVEL_WORDS: Record<Level, { label: string; shows: string }> = {
  names: { label: "Names", shows: "Steps, models, tools and timing" },
  usage: { label: "Usage", shows: "Names, with tokens and cost" },
  bodies: { label: "Bodies", shows: "Everything, with prompts and answers" },
};

/** Three bars, filled as far as the level reaches. */
export function LevelIcon({ level }: { level: Level }): ReactElement {
  return (
    <svg viewBox="0 0 12 12" aria-hidden className="size-3 fill-current">
      {LEVELS.map((bar, index) => (
        <rect
          key={bar}
          x={0.75 + index * 4}
          y={7 - index * 3}
          width={2.5}
          height={4 + index * 3}
          rx={0.75}
          opacity={reaches(level, bar) ? 1 : 0.25}
        />
      ))}
    </svg>
  );
}

export function LevelBadge({ level }: { level: Level }): ReactElement {
  return (
    <Badge title={LEVEL_WORDS[level].shows}>
      <LevelIcon level={level} />
      {LEVEL_WORDS[level].label}
    </Badge>
  );
}
