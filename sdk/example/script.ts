export interface Scene {
  question: string;
  call: { name: string; args: Record<string, string> };
  answer: string;
}

/** All that the scripted model can say. */
export const SCENES: readonly [Scene, ...Scene[]] = [
  {
    question: "My parcel for order A-1042 is late. When will it arrive?",
    call: { name: "track_parcel", args: { parcel: "P-88213" } },
    answer: `Your touring panniers are at the local depot, and the carrier expects to deliver them **tomorrow**.

I am sorry for the wait. We promise four working days and you ordered six days ago, so:

- You can have the **delivery charge refunded**. Reply here and I will arrange it.
- You can follow the parcel under the number \`P-88213\`.
- If nothing has come by tomorrow evening, write again and we will chase the carrier for you.`,
  },
  {
    question: "The helmet from order A-2210 is too small. Can I exchange it for another size?",
    call: { name: "check_stock", args: { item: "Commuter helmet, size L" } },
    answer: `Yes. It was delivered 12 days ago, well within the 30 days for returns, and an exchange is **free**.

We have 14 in size L, so here is what to do:

1. Pack the helmet, unused, in its own box.
2. Write \`A-2210\` on the return slip, and tick *exchange*.
3. Send it back to us, and the larger one goes out as soon as it arrives.`,
  },
  {
    question: "The light from order A-3177 is faulty. Will you replace it under warranty?",
    call: { name: "check_stock", args: { item: "Front light 800" } },
    answer: `We will. Lights have a **two-year warranty**, and yours was delivered about eight months ago, so we replace it and pay the postage.

One thing I could not find out: the warehouse has no record of the *Front light 800*, so I cannot say yet whether you would get the same model. Reply with a photo of the fault, and a colleague will confirm what we can send.`,
  },
];
