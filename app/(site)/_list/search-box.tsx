import { LoaderCircle, Search } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState, type ReactElement } from "react";
import { Kbd } from "@/app/_ui/badge";
import { Input } from "@/app/_ui/field";
import { useKeys } from "@/app/_ui/use-keys";

const PAUSE_MS = 250;

interface SearchBoxProps {
  q: string;
  placeholder: string;
  busy: boolean;
  onSearch: (q: string) => void;
  /** The down arrow leads from the box to the results. */
  onLeave: () => void;
}

export function SearchBox({ q, placeholder, busy, onSearch, onLeave }: SearchBoxProps): ReactElement {
  const input = useRef<HTMLInputElement>(null);
  /** Null while the box shows what the address holds. */
  const [typed, setTyped] = useState<string | null>(null);
  const [isComposing, setComposing] = useState(false);
  useKeys({ "/": () => input.current?.select() });

  function search(): void {
    if (typed === null || isComposing) return;
    if (typed !== q) onSearch(typed);
    // At once, or a change of the address in the next moment would be undone by searching for this again.
    setTyped(null);
  }
  const searchAfterPause = useEffectEvent(search);
  useEffect(() => {
    const timer = setTimeout(searchAfterPause, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed, isComposing]);

  const Icon = busy ? LoaderCircle : Search;
  return (
    <form
      role="search"
      className="relative flex min-w-0 grow basis-60 items-center sm:max-w-md"
      onSubmit={(event) => {
        event.preventDefault();
        search();
      }}
    >
      <Icon className={`pointer-events-none absolute left-2.5 size-3.5 text-faint ${busy ? "animate-spin" : ""}`} />
      <Input
        ref={input}
        type="search"
        aria-label="Search runs"
        placeholder={placeholder}
        maxLength={500}
        autoComplete="off"
        spellCheck={false}
        className="peer w-full pl-8 max-sm:text-lg"
        value={typed ?? q}
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={(event) => {
          if (event.key !== "ArrowDown" || isComposing) return;
          event.preventDefault();
          onLeave();
        }}
        onCompositionStart={() => setComposing(true)}
        onCompositionEnd={() => setComposing(false)}
      />
      <span
        aria-hidden
        className="pointer-events-none absolute right-1.5 hidden peer-[:placeholder-shown:not(:focus)]:md:flex"
      >
        <Kbd>/</Kbd>
      </span>
    </form>
  );
}
