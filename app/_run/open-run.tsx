import clsx from "clsx";
import { Lock, ShieldX } from "lucide-react";
import { useMemo, type ReactElement, type ReactNode } from "react";
import { useIsAccessChecked } from "@/app/_ui/access-changes";
import { Button } from "@/app/_ui/button";
import { EmptyState } from "@/app/_ui/empty-state";
import { Notice } from "@/app/_ui/notice";
import { useInBrowser } from "@/app/_ui/time";
import { failureOrigin } from "@/lib/outline/tree/failure";
import { nodeNamed } from "@/lib/outline/tree/ids-by-hash";
import { treeOf } from "@/lib/outline/tree/tree";
import type { RunDetail } from "@/lib/reader/run-view";
import { sendsLines } from "@/lib/sources/source";
import { ErasedBand } from "./content/gone";
import type { RunSource } from "./data/source";
import { useAddress } from "./data/use-address";
import { useCosts } from "./data/use-costs";
import { useFeed } from "./data/use-feed";
import { useRelated } from "./data/use-related";
import { useRun } from "./data/use-run";
import { CompactHeader } from "./header/compact-header";
import { FeedMarker } from "./header/feed-marker";
import { RunHeader } from "./header/run-header";
import { NotesPane } from "./notes/notes-pane";
import { AnnotationsContext, useLiveAnnotations, type Reader } from "./notes/use-annotations";
import { Panes } from "./panes";
import { PlayerBar } from "./player/player-bar";
import { usePlayer } from "./player/use-player";
import { SceneContext, type Scene } from "./scene";

interface OpenRunProps {
  source: RunSource;
  initial: RunDetail;
  opening: string;
  startStep: string | null;
  actions: (run: RunDetail) => ReactNode;
  reader?: Reader;
  compact?: boolean;
}

function Refused({ reason }: { reason: string }): ReactElement | null {
  if (!useIsAccessChecked()) return null;
  const reload = <Button onClick={() => location.reload()}>Reload</Button>;
  return (
    <div role="alert" className="grid h-full place-items-center">
      <EmptyState icon={Lock} title="This run can no longer be shown" heading="h1" actions={reload}>
        {reason}
      </EmptyState>
    </div>
  );
}

export function OpenRun({ source, initial, opening, startStep, actions, reader, compact }: OpenRunProps): ReactElement {
  // A run whose sender seals its own log has one part, so there is nothing to stay for.
  const { grown, state, refusal } = useFeed(source, opening, !sendsLines(initial.source) && !source.unverified);
  const { outline } = grown;
  const run = useRun(source, initial, outline);
  const costs = useCosts(source, run);
  const related = useRelated(source, run);
  const [address, setAddress] = useAddress();
  // The first rows come with the HTML, and take no click until the scripts have come too.
  const isReady = useInBrowser();

  const hasStopped = run.status !== "running";
  const whole = useMemo(() => treeOf(grown.outline, costs, hasStopped), [grown, costs, hasStopped]);
  const annotations = useLiveAnnotations(source, reader, whole);
  const player = usePlayer(whole, address.t, (t) => setAddress({ t }));
  const { tree, moment } = player;

  const isFailureKnown =
    run.status === "failed" && moment === null && (outline.outcome !== null || run.evidence !== "sealed");
  const origin = useMemo(() => (isFailureKnown ? failureOrigin(whole) : null), [isFailureKnown, whole]);
  const chosenId =
    address.step ?? annotations?.notes.find(({ id }) => id === address.note)?.step ?? startStep ?? origin?.step.id;
  const chosen = useMemo(() => (chosenId ? nodeNamed(tree, chosenId) : null), [tree, chosenId]);

  if (refusal !== null) return <Refused reason={refusal} />;

  const scene: Scene = {
    source,
    run,
    related,
    outline,
    whole,
    tree,
    moment,
    ticking: run.status === "running" && outline.outcome === null && !source.unverified,
    chosen,
    // An empty step says "none", where the page would otherwise open on one.
    choose: (id) =>
      setAddress({ step: id ?? (startStep !== null || run.status === "failed" || address.note !== null ? "" : null) }),
    address,
    setAddress,
  };
  const marker = <FeedMarker state={state} run={run} done={isReady && outline.outcome !== null} />;
  const stood = moment === null ? undefined : { tree, elapsed: moment - whole.start };
  return (
    <SceneContext value={scene}>
      <AnnotationsContext value={annotations}>
        <div className={clsx("flex h-full flex-col", !compact && "min-h-96", !isReady && "pointer-events-none")}>
          {compact && source.share !== undefined ? (
            <CompactHeader share={source.share} />
          ) : (
            <RunHeader
              run={run}
              shared={source.share !== undefined}
              actions={actions(run)}
              marker={marker}
              stood={stood}
              onChoose={scene.choose}
            />
          )}
          {source.unverified && (
            <Notice tone="warn" icon={ShieldX} className="rounded-none border-b px-4!">
              <strong className="font-medium">Unverified.</strong> These events may not be what happened.
            </Notice>
          )}
          <ErasedBand run={run} />
          <div className="relative flex min-h-0 flex-1">
            {/* On a phone the notes cover this, and Tab must not go under them. */}
            <div className="flex min-w-0 flex-1 flex-col max-md:has-[+aside]:invisible">
              <Panes opensOnStep={Boolean(address.step ?? startStep)} compact={compact} />
            </div>
            {annotations && address.note !== null && <NotesPane annotations={annotations} />}
          </div>
          <PlayerBar player={player} />
        </div>
      </AnnotationsContext>
    </SceneContext>
  );
}
