// Reads the first rows of an ordered set of runs, at a cost that follows the page and not the number of runs stored.
import { database, dialect, transaction, type Rows } from "../../db/client";
import { queryAside } from "../../db/query-aside";
import { empty, identifier, inBatches, join, query, sql, type Sql } from "../../db/sql";
import type { Leg, Scan } from "../../reader/scan";
import type { Place, SortColumn } from "./order";
import type { KeyRange, Term } from "../../index/words/term";

/** A term with fewer runs than this is read whole. */
const FEW = 1000;
const FIRST_WINDOW_PAGES = 2;
const MAX_RARITY = 50;
const WINDOW_GROWTH = 6;
/** A window is made large enough for this many more matches than are needed, at the rate so far. */
const SPARE_MATCHES = 20;
const MAX_WINDOW = 20_000;
/** Where the row of each run has to be read. */
const MAX_READ_WINDOW = 5000;
/** On PostgreSQL, a term is also read whole if it has fewer runs than this, and than so many of the next window. */
const MAX_TERM = 40_000;
const WINDOWS_AHEAD = 2;
/** A term that this many of the latest runs have is taken to be common, and is not counted. */
const LATEST = { runs: 6, common: 2 };
/** Counting what lies ahead takes a while, so progress is told only after this long. */
const QUIET_MS = 150;
/** Asking where a term's next runs are may count all of them, so one selection does it only so often. */
const MAX_SKIPS = 4;
// SQLite allows 500.
const MAX_UNION = 400;

export interface ListSelection {
  projects: readonly string[];
  /** On the columns of "Run". */
  conditions: readonly Sql[];
  /** Conditions that no index answers. */
  checks: readonly Sql[];
  /** Conditions that need the row too, but which nearly every run meets. */
  exclusions: readonly Sql[];
  terms: readonly Term[];
  /** With none, the order is by time. */
  column: SortColumn;
  isAscending: boolean;
  after: Place | null;
  limit: number;
  scan?: Scan;
}

/** How many runs a window has, and their lowest and highest keys. */
interface Bounds {
  runs: number;
  range: KeyRange;
}

type LastWindow = "none" | "empty" | "short";

/** Where it expects many matches, PostgreSQL would scan a whole table, and with it the rows of hidden projects. */
function readByIndexes<Row>(statement: Sql): Promise<Row[]> {
  return transaction(async (tx) => {
    await query(tx, sql`SELECT set_config('enable_seqscan', 'off', TRUE)`);
    return query<Row>(tx, statement);
  });
}

/** `terms` are those that the statement asks about. */
async function read<Row>(statement: Sql, terms: readonly Term[] = [], isLong = false): Promise<Row[]> {
  if (terms.length > 0 && dialect() === "postgresql") return readByIndexes(statement);
  return isLong || terms.some(({ isSlow }) => isSlow) ? queryAside(statement) : query(await database(), statement);
}

function allOf(conditions: readonly Sql[]): Sql {
  return join([sql`TRUE`, ...conditions], " AND ");
}

/** PostgreSQL lists an array once and then fetches its rows by key, however many it expects. */
function isKeyIn(keys: Sql): Sql {
  return dialect() === "sqlite" ? sql`"key" IN (${keys})` : sql`"key" = ANY(ARRAY(${keys}))`;
}

function unionOf(selects: readonly Sql[]): Sql {
  if (selects.length > MAX_UNION) return unionOf(inBatches(selects, MAX_UNION).map(unionOf));
  return join(
    selects.map((select) => sql`SELECT * FROM (${select}) AS "one"`),
    " UNION ALL ",
  );
}

class Selector {
  private readonly names: string[];
  /** The order's columns that an index holds, and all of them. */
  private readonly indexed: Sql[];
  private readonly ordered: Sql[];
  /** What the index can judge, and what a row must also meet. */
  private readonly narrowing: Sql[];
  private readonly exact: Sql[];
  /** What lies beyond the windows so far. It comes first, since SQLite searches by the first of two such bounds. */
  private ahead: Sql[] = [];
  /** How many runs some terms have, up to `MAX_TERM`. */
  private readonly sizes = new Map<Term, number>();
  /** Terms that many of the latest runs have. Counting one is a last resort. */
  private readonly common = new Set<Term>();
  private skips = 0;

  constructor(private readonly selection: ListSelection) {
    const { column, conditions, checks, exclusions, after, isAscending } = selection;
    const bytewise = dialect() === "sqlite" ? empty : sql`COLLATE "C"`;
    this.names = column === null ? ["listedAt"] : [column, "listedAt"];
    this.indexed = this.names.map(identifier);
    this.ordered = [...this.indexed, sql`"id" ${bytewise}`, sql`"project" ${bytewise}`];
    this.narrowing = [...conditions];
    this.exact = [sql`NOT "hidden"`, ...exclusions, ...checks];
    if (after === null) return;
    const values = column === null ? after.slice(1) : after;
    this.narrowing.push(sql`(${join(this.indexed)}) ${isAscending ? sql`>=` : sql`<=`} (${join(values.slice(0, -2))})`);
    // An OR, so that no planner takes it for a range to search by.
    this.exact.push(sql`(FALSE OR (${join(this.ordered)}) ${isAscending ? sql`>` : sql`<`} (${join(values)}))`);
  }

  /** Samples each term, and takes the way that suits them. */
  async select(): Promise<Rows.Run[]> {
    const { selection } = this;
    if (selection.terms.length + selection.checks.length === 0) return this.byIndex();

    const counts = new Map<Term, number>();
    const latest = selection.terms.some(({ among }) => among) ? await this.latestKeys() : [];
    let [widest, rarity] = [1, 1];
    for (const term of selection.terms) {
      const ofLatest = term.among && (await sample(term.among(latest), [term])).runs;
      if (ofLatest !== undefined && ofLatest >= LATEST.common) {
        this.common.add(term);
        rarity = Math.max(rarity, latest.length / ofLatest);
        continue;
      }
      const { runs, spacing } = await sample(term.keys(), [term], term.among ? MAX_TERM : FEW);
      if (term.among) this.sizes.set(term, runs);
      if (runs === 0) return [];
      if (runs < FEW) counts.set(term, runs);
      if (!term.isOnRow) widest = Math.max(widest, spacing);
    }
    const [fewest] = [...counts].sort(([, left], [, right]) => left - right);
    if (fewest !== undefined) return this.fromTerm(...fewest, (term) => counts.has(term));

    // Other projects' runs lie between the keys, and make no term rarer.
    const { spacing } = await sample(
      sql`SELECT "key" AS "runKey" FROM "Run" WHERE "project" IN (${join(selection.projects)}) ORDER BY "project", "listedAt"`,
    );
    return this.byWindows(Math.min(MAX_RARITY, Math.max(rarity, widest / spacing)));
  }

  /** With no terms, each project's index gives its first rows. */
  private byIndex(): Promise<Rows.Run[]> {
    const { limit } = this.selection;
    return this.firstOf(
      this.inEachProject(
        (where) =>
          sql`SELECT ${this.columns} FROM "Run" WHERE ${allOf([where, ...this.exact])} ${this.orderBy(this.ordered)} LIMIT ${limit}`,
      ),
    );
  }

  /** On PostgreSQL alone. */
  private async latestKeys(): Promise<number[]> {
    const newest = sql`ORDER BY "listedAt" DESC LIMIT ${LATEST.runs}`;
    const rows = await read<Pick<Rows.Run, "key">>(
      sql`SELECT "key" FROM unnest(CAST(ARRAY[${join(this.selection.projects)}] AS TEXT[])) AS "name",
          LATERAL (SELECT "key", "listedAt" FROM "Run" WHERE "project" = "name" ${newest}) AS "each" ${newest}`,
    );
    return rows.map(({ key }) => key);
  }

  /** Starts from a term that has few runs. */
  private fromTerm(few: Term, count: number, isFew: (term: Term) => boolean, limit?: number): Promise<Rows.Run[]> {
    const others = this.selection.terms
      .filter((term) => term !== few)
      .map((term) =>
        !term.isOnRow && (isFew(term) || count > term.checksUpTo) ? sql`+"key" IN (${term.keys()})` : term.holds,
      );
    return this.firstOf(
      sql`SELECT ${this.columns} FROM "Run" ${dialect() === "sqlite" ? sql`NOT INDEXED` : empty}
          WHERE ${allOf([isKeyIn(few.keys()), this.inProjects, ...this.exact, ...others])}`,
      limit,
    );
  }

  /**
   * Where every term has many runs, the page is mostly near the top: looks in one window of the order after another.
   * About one run in `rarity` is expected to match. Windows after the first are read aside.
   */
  private async byWindows(rarity: number): Promise<Rows.Run[]> {
    const { limit, terms, scan } = this.selection;
    const [found, quietUntil] = [[] as Rows.Run[], performance.now() + QUIET_MS];
    const isListed = terms.some(({ isOnRow }) => !isOnRow);
    let [size, looked, runsAStep] = [Math.ceil(limit * FIRST_WINDOW_PAGES * rarity), 0, 1];
    let lastWindow: LastWindow = "none";
    for (let isLong = false, leg: Leg | undefined; ; isLong = true) {
      const smaller = await this.termSmallerThan(size * runsAStep, lastWindow);
      if (smaller !== null) return [...found, ...(await this.fromTerm(...smaller, () => false, limit - found.length))];
      if (isLong && performance.now() > quietUntil) leg ??= scan?.expect(this.inProjects);
      const horizon = await this.horizon(size, isLong);
      const window = allOf(horizon === null ? [this.inProjects] : [horizon.within, this.inProjects]);
      const needsBounds = leg !== undefined || isListed;
      const bounds = needsBounds ? await this.boundsOf(window, isLong) : null;
      const candidates = await this.matchingIn(window, bounds, isLong);
      const matches = candidates === null ? [] : await this.firstOf(candidates, limit - found.length, isLong);
      found.push(...matches);
      lastWindow = matches.length === 0 ? "empty" : "short";
      if (found.length === limit || horizon === null) return found;
      await leg?.advance(bounds?.runs ?? 0);
      this.ahead = [horizon.beyond];
      const next = matches.length === 0 ? await this.nextTime(horizon.time) : horizon.time;
      if (next === null) return found;
      if (next !== horizon.time) {
        this.ahead = [sql`"listedAt" ${this.selection.isAscending ? sql`>=` : sql`<=`} ${next}`];
        continue;
      }
      looked += size;
      runsAStep = (bounds?.runs ?? size) / size;
      const enough = (looked * (limit - found.length + SPARE_MATCHES)) / found.length;
      size = Math.ceil(Math.min(isListed ? MAX_WINDOW : MAX_READ_WINDOW, size * WINDOW_GROWTH, enough));
    }
  }

  /** In the order of time, the place beyond `from` before which some term has no run. Null if it has none left. */
  private async nextTime(from: string): Promise<string | null> {
    const { column, terms, isAscending } = this.selection;
    if (column !== null || this.skips++ >= MAX_SKIPS) return from;
    for (const term of terms) {
      const next = await term.nextTime?.(from, isAscending);
      if (next !== undefined && next !== from) return next;
    }
    return from;
  }

  /** PostgreSQL's indexes hold no keys, so each run of a window costs it a row, just as each run of a term does. */
  private async termSmallerThan(window: number, lastWindow: LastWindow): Promise<[term: Term, runs: number] | null> {
    if (dialect() === "sqlite" || window <= FEW) return null;
    const listed = this.selection.terms.filter(({ isOnRow }) => !isOnRow);
    const rarer = listed.filter((term) => !this.common.has(term));
    for (const term of rarer.length > 0 || lastWindow === "none" ? rarer : listed) {
      const runs = this.sizes.get(term) ?? (await sample(term.keys(), [term], MAX_TERM)).runs;
      this.sizes.set(term, runs);
      // A word that a whole window lacked may be far off, and the totals cannot tell where.
      const isFar = lastWindow === "empty" && term.among !== undefined;
      if (runs < Math.min(MAX_TERM, isFar ? Infinity : window * WINDOWS_AHEAD)) return [term, runs];
    }
    return null;
  }

  private async boundsOf(window: Sql, isLong: boolean): Promise<Bounds> {
    const [row] = await read<Record<"low" | "high" | "runs", number | bigint | null>>(
      sql`SELECT min("key") AS "low", max("key") AS "high", count(*) AS "runs" FROM "Run" WHERE ${window}`,
      [],
      isLong,
    );
    return { runs: Number(row?.runs), range: [Number(row?.low), Number(row?.high)] };
  }

  /** The quickest way to select the matches in a window. Null if it has none. */
  private async matchingIn(window: Sql, bounds: Bounds | null, isLong: boolean): Promise<Sql | null> {
    const { terms, limit } = this.selection;
    // A limit spares SQLite the rows of a window that is full of matches. PostgreSQL would list a term anew for each run.
    const first = dialect() === "sqlite" ? sql`${this.orderBy(this.ordered)} LIMIT ${limit}` : empty;
    const select = (conditions: Sql[]): Sql =>
      sql`SELECT ${this.columns} FROM "Run" WHERE ${allOf([window, ...conditions, ...this.exact])} ${first}`;
    if (bounds === null) return select(terms.map(({ holds }) => holds));
    const { runs, range } = bounds;
    // Keys follow time closely, and a figure not at all.
    const isScattered = range[1] - range[0] > 50 * runs;
    const listed = terms.filter((term) => !term.isOnRow && !(isScattered && runs <= term.checksUpTo));
    const asked = terms.flatMap((term) => (listed.includes(term) ? [] : term.holds));
    if (listed.length === 0) return select(asked);
    const keys = listed.map((term) => sql`SELECT "runKey" FROM (${term.keys(range)}) AS "term"`);
    if (dialect() !== "sqlite") return select([isKeyIn(join(keys, " INTERSECT ")), ...asked]);

    for (const each of isLong && !isScattered ? keys : [])
      if ((await queryAside(sql`${each} LIMIT 1`)).length === 0) return null;
    // SQLite makes a table of an IN's rows, and the window has far fewer than a term does over a scattered range.
    const inWindow = isScattered ? sql`WHERE "runKey" IN (SELECT "key" FROM "Run" WHERE ${window})` : empty;
    return select([...keys.map((each) => sql`+"key" IN (${each} ${inWindow})`), ...asked]);
  }

  private get columns(): Sql {
    return join([...this.names, "key", "id", "project"].map(identifier));
  }

  private get inProjects(): Sql {
    return allOf([sql`"project" IN (${join(this.selection.projects)})`, ...this.ahead, ...this.narrowing]);
  }

  private inEachProject(select: (where: Sql) => Sql): Sql {
    return unionOf(
      this.selection.projects.map((project) =>
        select(allOf([sql`"project" = ${project}`, ...this.ahead, ...this.narrowing])),
      ),
    );
  }

  private orderBy(columns: readonly Sql[]): Sql {
    return sql`ORDER BY ${join(columns.map((column) => (this.selection.isAscending ? column : sql`${column} DESC`)))}`;
  }

  /** Where some project has had `size` more runs. Null if none has that many. */
  private async horizon(size: number, isLong: boolean): Promise<{ within: Sql; beyond: Sql; time: string } | null> {
    const order = this.orderBy(this.indexed);
    const each = this.inEachProject(
      (where) => sql`SELECT ${join(this.indexed)} FROM "Run" WHERE ${where} ${order} LIMIT 1 OFFSET ${size}`,
    );
    const [row] = await read<Record<string, unknown>>(
      sql`SELECT * FROM (${each}) AS "each" ${order} LIMIT 1`,
      [],
      isLong,
    );
    if (row === undefined) return null;
    const [columns, values] = [join(this.indexed), join(this.names.map((name) => row[name]))];
    const [within, beyond] = this.selection.isAscending ? [sql`<=`, sql`>`] : [sql`>=`, sql`<`];
    return {
      within: sql`(${columns}) ${within} (${values})`,
      beyond: sql`(${columns}) ${beyond} (${values})`,
      time: row.listedAt as string,
    };
  }

  private firstOf(candidates: Sql, limit = this.selection.limit, isLong = false): Promise<Rows.Run[]> {
    return read(
      sql`WITH "found" AS MATERIALIZED (${candidates})
          SELECT * FROM "Run" WHERE "key" IN (SELECT "key" FROM "found" ${this.orderBy(this.ordered)} LIMIT ${limit})`,
      this.selection.terms,
      isLong,
    );
  }
}

/** Of the first few `runKey`s: how many there are, and how far apart they lie on average. */
async function sample(keys: Sql, terms?: readonly Term[], most = FEW): Promise<{ runs: number; spacing: number }> {
  const [row] = await read<Record<"runs" | "spread", number | bigint>>(
    sql`SELECT count(*) AS "runs", max("runKey") - min("runKey") AS "spread" FROM (${keys} LIMIT ${most}) AS "some"`,
    terms,
  );
  const runs = Number(row?.runs);
  return { runs, spacing: Math.max(1, Number(row?.spread) / Math.max(1, runs)) };
}

/** The first `limit` runs, in no order. */
export function selectRuns(selection: ListSelection): Promise<Rows.Run[]> {
  return new Selector(selection).select();
}
