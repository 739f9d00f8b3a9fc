import { useState, type ReactElement } from "react";
import { Button } from "@/app/_ui/button";
import { Input } from "@/app/_ui/field";
import { formatCount } from "@/app/_ui/format";
import type { Person } from "@/lib/access/directory";

const AT_ONCE = 100;

interface Shortlist {
  people: Person[];
  matches: (name: string) => boolean;
  search: ReactElement;
  more: ReactElement | null;
}

/** The people whose address or team has the typed words, a hundred at a time. */
export function useShortlist(everyone: readonly Person[]): Shortlist {
  const [words, setWords] = useState("");
  const [limit, setLimit] = useState(AT_ONCE);
  const matches = (name: string): boolean => name.toLowerCase().includes(words.trim().toLowerCase());
  const found = everyone.filter(({ email, teams }) => matches(email) || teams.some(({ name }) => matches(name)));
  const label = "Find a person or team";
  return {
    people: found.slice(0, limit),
    matches,
    search: (
      <Input
        type="search"
        aria-label={label}
        placeholder={label}
        value={words}
        onChange={(event) => setWords(event.target.value)}
        className="w-52"
      />
    ),
    more:
      found.length > limit ? (
        <Button className="self-center" onClick={() => setLimit(limit + AT_ONCE)}>
          Show more ({formatCount(found.length - limit)} left)
        </Button>
      ) : null,
  };
}
