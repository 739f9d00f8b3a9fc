import { ChevronLeft, ChevronRight, FastForward, Pause, Play, SkipForward } from "lucide-react";
import { Slider } from "radix-ui";
import type { ReactElement } from "react";
import { Button, IconButton } from "@/app/_ui/button";
import { Select } from "@/app/_ui/field";
import { formatDuration } from "@/app/_ui/format";
import { useKeys } from "@/app/_ui/use-keys";
import { TrackMarks } from "../notes/note-marks";
import { useScene } from "../scene";
import type { Player } from "./use-player";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 16, 64];
const NOTCHES = 500;
const NO_TIMING = "No timing";

export function PlayerBar({ player }: { player: Player }): ReactElement {
  const { whole, source, ticking, choose } = useScene();
  const length = whole.finish - whole.start;
  const elapsed = (player.moment ?? whole.finish) - whole.start;
  const disabled = length <= 0;

  function toggle(): void {
    if (disabled) return;
    // From the top, the pane follows the conversation and not a step that has yet to begin.
    if (player.moment === null) choose(null);
    player.toggle();
  }
  useKeys({ " ": toggle });
  useKeys({ ",": () => player.step(-1), ".": () => player.step(1) }, { repeat: true });

  return (
    <div role="group" aria-label="Player" className="flex h-12 shrink-0 items-center gap-1 border-t bg-sunken px-3">
      <Button
        size="sm"
        variant={source.share === undefined ? "secondary" : "primary"}
        icon={player.playing ? Pause : Play}
        disabled={disabled}
        onClick={toggle}
        className="w-19 [&_svg]:fill-current"
      >
        {player.playing ? "Pause" : "Play"}
      </Button>
      <IconButton
        icon={ChevronLeft}
        label="One moment back"
        disabled={disabled}
        onClick={() => player.step(-1)}
        className="ml-1 max-sm:hidden"
      />
      <IconButton
        icon={ChevronRight}
        label="One moment on"
        disabled={disabled}
        onClick={() => player.step(1)}
        className="max-sm:hidden"
      />
      <div className="relative mx-2 flex-1">
        <TrackMarks />
        <Slider.Root
          max={NOTCHES}
          value={[disabled ? NOTCHES : (elapsed / length) * NOTCHES]}
          disabled={disabled}
          onValueChange={([notch = NOTCHES]) =>
            player.seek(notch === NOTCHES ? null : whole.start + Math.round((notch / NOTCHES) * length * 1000) / 1000)
          }
          className="relative flex h-7 cursor-pointer touch-none items-center"
        >
          <Slider.Track className="relative h-1 flex-1 rounded-full bg-line-strong">
            {player.moment !== null && <Slider.Range className="absolute h-full rounded-full bg-accent-solid" />}
          </Slider.Track>
          <Slider.Thumb
            aria-label="Moment"
            aria-valuetext={disabled ? NO_TIMING : `${formatDuration(elapsed)} of ${formatDuration(length)}`}
            className="block size-3.5 rounded-full border-2 border-accent-solid bg-white shadow-control"
          />
        </Slider.Root>
      </div>
      <span className="mr-1 text-right text-xs whitespace-nowrap text-muted tabular-nums sm:min-w-26">
        {/* A live run's length is that of what has arrived, which trails the clock in the header. */}
        {ticking && player.moment === null ? (
          "Now"
        ) : disabled ? (
          NO_TIMING
        ) : (
          <>
            <span className="inline-block min-w-10">{formatDuration(elapsed)}</span>
            <span className="text-faint max-sm:hidden"> / {formatDuration(length)}</span>
          </>
        )}
      </span>
      <Select
        compact
        aria-label="Speed"
        value={player.speed}
        onChange={(event) => player.setSpeed(Number(event.target.value))}
      >
        {SPEEDS.map((speed) => (
          <option key={speed} value={speed}>
            {speed}×
          </option>
        ))}
      </Select>
      <IconButton
        icon={FastForward}
        label="Skip idle time"
        aria-pressed={player.skipsIdle}
        onClick={() => player.setSkipsIdle(!player.skipsIdle)}
        className="max-sm:hidden"
      />
      <IconButton
        icon={SkipForward}
        label={ticking ? "Back to live" : "Go to the end"}
        disabled={player.moment === null}
        onClick={() => player.seek(null)}
      />
    </div>
  );
}
