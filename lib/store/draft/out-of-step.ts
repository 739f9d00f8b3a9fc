import { Refusal } from "../../errors/refusal";

/** The sender's picture of the store is out of date. It asks for the status, and goes on from there. */
export const OUT_OF_STEP = "out_of_step";

export function outOfStep(): Refusal {
  return new Refusal(
    409,
    OUT_OF_STEP,
    "The stored run does not end where this request begins. Ask for its status, and resume.",
  );
}
