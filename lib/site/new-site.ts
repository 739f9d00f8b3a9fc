import { singleton } from "./singleton";

interface NewSite {
  isAllowed: boolean;
  announce(place: string): void;
}

/** Whether opening the database may make a site where there is none. The command line allows it to few commands. */
export const newSite = singleton<NewSite>("new-site", () => ({ isAllowed: true, announce: () => {} }));
