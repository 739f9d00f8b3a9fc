// Pure. The audit log holds every change of access, so playing it again gives each person's level over time.
import { isLevel, type Level } from "../../levels/level";
import { standingOf, type HeldGrant } from "../standing";

export interface Change {
  at: Date;
  action: string;
  actor: string;
  subject: string | null;
  detail: string | null;
}

export interface AuditPeriod {
  email: string;
  level: Level;
  from: Date;
  /** Null while it lasts. */
  until: Date | null;
}

/** Those that hold for one project, and those that hold for all. */
export const PROJECT_CHANGES = ["site.setup", "project.add", "project.set", "project.delete", "grant.set"];
export const SITE_CHANGES = ["team.join", "team.leave", "team.remove", "user.disable", "user.enable", "user.remove"];
/** Those that hold for one run, or for its thread. */
export const REQUEST_CHANGES = ["request.approve", "request.end"];

const TEAM = "team ";

/** Reads back what `requestAct` wrote for one of `REQUEST_CHANGES`. */
export function requestIn({ detail }: Change): { id: string; email: string; isOfThread: boolean; terms: string } {
  const [, level, thread, email = "", until = "", id = ""] =
    /^(\w+)( on its thread)? for (\S+)( until \S+)? \(([\w-]+)\)$/.exec(detail ?? "") ?? [];
  return { id, email, isOfThread: thread !== undefined, terms: level + until };
}

/** One person's access to one run. */
class Replay {
  /** By their holder, as the log names it. */
  private readonly grants = new Map<string, HeldGrant>();
  private readonly teams = new Set<string>();
  /** The ids of their approved requests, which are among the holders in `grants`. */
  private readonly requests = new Set<string>();
  private ceiling: Level | null = "bodies";
  private isDisabled = false;

  constructor(private readonly email: string) {}

  levelAt(time: Date): Level | null {
    const levelBy = (holders: string[]): Level | null => {
      const held = holders.flatMap((holder) => this.grants.get(holder) ?? []);
      return standingOf(held, this.ceiling, this.isDisabled, time).level;
    };
    const own = [this.email, ...this.teams];
    // An approval only raises someone who has a level in the project.
    return levelBy(own) && levelBy([...own, ...this.requests]);
  }

  /** An end date changes access with no entry. */
  endsBetween(from: Date, to: Date): Date[] {
    const ends = [...this.grants.values()].flatMap(({ expires_at }) => (expires_at ? [new Date(expires_at)] : []));
    return ends.filter((end) => end > from && end <= to).sort((a, b) => a.getTime() - b.getTime());
  }

  apply(change: Change): void {
    const [subject, detail] = [change.subject ?? "", change.detail ?? ""];
    const team = TEAM + detail.replace(/, by the groups claim$/, "");
    switch (change.action) {
      case "site.setup":
        this.isDisabled = false;
        return this.grant(subject, "bodies");
      case "project.add":
        return this.grant(change.actor, "bodies");
      case "grant.set":
        return this.grant(subject, detail);
      case "request.approve": {
        const { id, terms } = requestIn(change);
        this.requests.add(id);
        return this.grant(id, terms);
      }
      case "request.end":
        return void this.requests.delete(requestIn(change).id);
      case "project.set": {
        const ceiling = /(?:^|, )ceiling: (\w+)/.exec(detail)?.[1];
        if (ceiling !== undefined) this.ceiling = isLevel(ceiling) ? ceiling : null;
        return;
      }
      case "project.delete":
        this.ceiling = "bodies";
        return this.grants.clear();
      case "team.join":
        return void this.teams.add(team);
      case "team.leave":
        return void this.teams.delete(team);
      case "team.remove":
        this.teams.delete(TEAM + subject);
        return this.grant(TEAM + subject, "none");
      case "user.remove":
        this.teams.clear();
        this.requests.clear();
        this.isDisabled = false;
        return this.grant(subject, "none");
      default:
        this.isDisabled = change.action === "user.disable";
    }
  }

  private grant(holder: string, terms: string): void {
    const [level, end = null] = terms.split(" until ");
    if (isLevel(level)) this.grants.set(holder, { team: null, level, expires_at: end });
    else this.grants.delete(holder);
  }
}

/** Null for a change that may touch anyone. */
function personOf(change: Change): string | null {
  const { action, actor, subject, detail } = change;
  if (REQUEST_CHANGES.includes(action)) return requestIn(change).email;
  if (action === "project.add") return detail === null ? null : actor;
  return action === "team.remove" || subject?.startsWith(TEAM) ? null : subject;
}

function periodsOfPerson(email: string, changes: readonly Change[], now: Date): AuditPeriod[] {
  const replay = new Replay(email);
  const periods: AuditPeriod[] = [];
  for (const [index, change] of changes.entries()) {
    replay.apply(change);
    for (const time of [change.at, ...replay.endsBetween(change.at, changes[index + 1]?.at ?? now)]) {
      const level = replay.levelAt(time);
      const open = periods.at(-1)?.until === null ? periods.at(-1) : undefined;
      if (level === (open?.level ?? null)) continue;
      if (open !== undefined) open.until = time;
      if (level !== null) periods.push({ email, level, from: time, until: null });
    }
  }
  return periods;
}

/** `changes` are those of one run, its project and the site, oldest first. */
export function periodsOf(changes: readonly Change[], now: Date): AuditPeriod[] {
  const named = changes.map((change) => ({ change, person: personOf(change) }));
  return [...new Set(named.flatMap(({ person }) => person ?? []))].flatMap((email) => {
    const theirs = named.filter(({ person }) => person === null || person === email).map(({ change }) => change);
    return periodsOfPerson(email, theirs, now);
  });
}
