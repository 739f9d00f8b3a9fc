import { Courier } from "./courier";
import { watchExit } from "./exit";
import type { Destination } from "./post";

const couriers = new Map<string, Courier>();

export function courierFor(destination: Destination, bufferBytes: number): Courier {
  const name = `${destination.site} ${destination.key} ${bufferBytes}`;
  if (couriers.size === 0) watchExit(() => [...couriers.values()]);
  const courier = couriers.get(name) ?? new Courier(destination, bufferBytes);
  couriers.set(name, courier);
  return courier;
}
