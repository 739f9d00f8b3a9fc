import { useEffect, useEffectEvent, useMemo, useState } from "react";
import {
  beatAfter,
  beatAtOrBefore,
  beatBefore,
  pastIdle,
  scoreOf,
  treeAt,
  type Score,
} from "@/lib/outline/tree/playback";
import type { Tree } from "@/lib/outline/tree/tree";

export interface Player {
  /** Null at the end. */
  moment: number | null;
  /** The tree as it stood at that moment. */
  tree: Tree;
  playing: boolean;
  speed: number;
  skipsIdle: boolean;
  toggle: () => void;
  seek: (moment: number | null) => void;
  step: (direction: 1 | -1) => void;
  setSpeed: (speed: number) => void;
  setSkipsIdle: (skips: boolean) => void;
}

/** `paused` is the address's moment, in milliseconds from the run's start. It is written only when playing stops. */
export function usePlayer(whole: Tree, paused: string | null, onPause: (offset: string | null) => void): Player {
  const [playhead, setPlayhead] = useState<number | null>(null);
  const [speed, setSpeed] = useState(1);
  const [skipsIdle, setSkipsIdle] = useState(true);

  const offset = Number.parseFloat(paused ?? "");
  const moment = playhead ?? (offset >= 0 && whole.start + offset < whole.finish ? whole.start + offset : null);
  const playing = playhead !== null;
  const inPast = moment !== null;

  const score = useMemo(() => (inPast ? scoreOf(whole) : null), [inPast, whole]);
  const scored = (): Score => score ?? scoreOf(whole);
  // The tree changes only on a beat, so it is not rebuilt for every frame.
  const beat = score === null || moment === null ? undefined : beatAtOrBefore(score, moment);
  const tree = useMemo(() => (beat === undefined ? whole : treeAt(whole, beat)), [whole, beat]);

  function seek(to: number | null): void {
    setPlayhead(null);
    onPause(to === null || to >= whole.finish ? null : String(Math.max(0, to - whole.start)));
  }

  const advance = useEffectEvent((elapsed: number) => {
    if (playhead === null) return;
    const next = (skipsIdle ? pastIdle(scored(), playhead) : playhead) + elapsed * speed;
    if (next >= whole.finish) seek(null);
    else setPlayhead(next);
  });
  const frameMs = 33 + Math.floor(whole.nodes.length / 5000) * 20;
  useEffect(() => {
    if (!playing) return;
    let last = performance.now();
    const timer = setInterval(() => {
      const now = performance.now();
      advance(now - last);
      last = now;
    }, frameMs);
    return () => clearInterval(timer);
  }, [playing, frameMs]);

  function step(direction: 1 | -1): void {
    const from = moment ?? whole.finish;
    seek(direction === 1 ? (beatAfter(scored(), from) ?? null) : (beatBefore(scored(), from) ?? whole.start));
  }

  const toggle = (): void => (playing ? seek(playhead) : setPlayhead(moment ?? whole.start));
  return { moment, tree, playing, speed, skipsIdle, toggle, seek, step, setSpeed, setSkipsIdle };
}
