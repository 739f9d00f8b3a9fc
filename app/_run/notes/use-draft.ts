import { useState } from "react";
import { runKey } from "@/app/_ui/paths";
import { dropFromTab, keepInTab, useKeptInTab } from "@/app/_ui/tab-storage";
import { LEVELS, reaches } from "@/lib/levels/level";
import { useScene } from "../scene";
import { highestNoteLevel } from "./level-choice";
import { useAnnotations } from "./use-annotations";

export interface Draft {
  text: string;
  write: (text: string) => void;
  discard: () => void;
}

/**
 * What is typed in one of a run's boxes, kept in the tab. It may quote what its writer saw, so it comes back only at that
 * level or above.
 */
export function useDraft(box: string, initial: string): Draft {
  const scene = useScene();
  const writer = useAnnotations()?.reader.email;
  const highest = highestNoteLevel(scene);
  const keyAt = (level: string): string => `draft ${writer} ${runKey(scene.source)} ${box} ${level}`;
  const keys = LEVELS.filter((level) => reaches(highest, level))
    .map(keyAt)
    .reverse();
  const kept = useKeptInTab(...keys);
  // Held here too, since a browser may forbid storage.
  const [typed, setTyped] = useState<string | null>(null);
  return {
    text: typed ?? kept ?? initial,
    write(text) {
      setTyped(text);
      dropFromTab(...keys);
      if (text !== initial) keepInTab(keyAt(highest), text);
    },
    discard() {
      setTyped(initial);
      dropFromTab(...keys);
    },
  };
}
