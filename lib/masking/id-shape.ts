/** A project's masks spare what has this shape, where it stands for an id or an event's type. */
export function hasIdShape(text: string): boolean {
  return /^[\w.:-]*$/.test(text);
}
