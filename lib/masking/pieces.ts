import { endOf, type FindingEnding } from "./finding";
import { CREDENTIALS, findAll, withMarks } from "./text";

// Enough for a name and the start of its value, or a private key's header.
const TAIL_LENGTH = 128;

/** What the next piece of a stream is masked by. It holds only text that was let through, so it can be stored. */
export interface StreamState {
  tail: string;
  /** The stream stopped inside a secret, which goes on until this. */
  inside?: FindingEnding;
}

export interface MaskedPiece {
  /** Empty if the whole piece lies inside a secret that has its mark already. */
  text: string;
  state: StreamState;
}

/** Nothing is held back, so a secret is masked from the piece in which it can be recognised. */
export function maskPiece(piece: string, state: StreamState = { tail: "" }, rules = CREDENTIALS): MaskedPiece {
  const rest = state.inside === undefined ? piece : piece.slice(endOf(piece, 0, state.inside));
  if (rest === "") return { text: "", state };

  const seen = state.tail + rest;
  const findings = findAll(seen, rules, true);
  const text = withMarks(seen, findings, state.tail.length);
  const last = findings.at(-1);
  const tail = (state.tail + text).slice(-TAIL_LENGTH);
  return { text, state: last?.end === seen.length && last.ending ? { tail, inside: last.ending } : { tail } };
}
