// What MCP offers. Every tool only reads.
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import type { Viewer } from "../access/viewer";
import { Refusal } from "../errors/refusal";
import { runAt } from "../evidence/run-address";
import type { RunName } from "../evidence/run-id";
import { getBreakdown } from "../features/overview/breakdown";
import { breakdownQuery, breakdownView } from "../features/overview/view";
import { listProblems } from "../features/problems/list";
import { getProblem } from "../features/problems/problem";
import { problemDetail, problemPage, problemQuery, problemsQuery } from "../features/problems/view";
import { listRuns } from "../features/search/list";
import { runQuery } from "../features/search/query";
import { listThreads } from "../features/threads/list";
import { threadPage, threadsQuery } from "../features/threads/view";
import { notesAt, scoresAt } from "../reader/annotations/read";
import { notePage, scorePage } from "../reader/annotation-views";
import { locateRun } from "../reader/locate";
import { getOutline, getStep, MAX_STEP_TEXT } from "../reader/outline";
import { runPage } from "../reader/run-view";
import type { Scan } from "../reader/scan";
import { runOutline, stepDetail, textOffset } from "../reader/step-view";
import { refusalOf } from "./problem";
import { levelQuery } from "./run-params";

const annotations = { readOnlyHint: true, openWorldHint: false };
const project = z.string().describe("A project's name. break_down_runs by project lists those that have runs.");
const limit = z.int().min(1).max(200).default(20);

const ofRun = levelQuery.extend({
  address: z.string().max(2000).optional().describe("The address of the run's page, in place of project and id."),
  project: project.optional(),
  id: z.string().optional(),
});

async function runOf(viewer: Viewer, { address, project, id }: z.infer<typeof ofRun>): Promise<RunName> {
  if (project !== undefined && id !== undefined) return { project, id };
  const pasted = address ?? id;
  if (pasted === undefined) throw new Refusal(400, "invalid_request", "Give the run's address, or its project and id.");
  return runAt(pasted, (alone) => locateRun(viewer, alone));
}

const PROBLEM_PAGE = /\/p\/([\w.-]+)\/problems\/(\w+)/;

function problemOf(given: { project?: string; problem: string }): { project: string; problem: string } {
  const [, project = given.project, problem = given.problem] = PROBLEM_PAGE.exec(given.problem) ?? [];
  if (project !== undefined) return { project, problem };
  throw new Refusal(400, "invalid_request", "Give the address of the problem's page, or its project and id.");
}

/** Like a route's, a result is stripped of every key that its schema does not name. */
function tool<Input extends z.ZodObject>(
  name: string,
  config: { description: string; inputSchema: Input; outputSchema: z.ZodObject },
  read: (viewer: Viewer, input: z.infer<Input>, scan: Scan) => Promise<unknown>,
): (server: McpServer, viewer: Viewer, scan: Scan) => void {
  async function call(viewer: Viewer, input: unknown, scan: Scan): Promise<CallToolResult> {
    try {
      const structuredContent = config.outputSchema.parse(await read(viewer, input as z.infer<Input>, scan));
      return { structuredContent, content: [{ type: "text", text: JSON.stringify(structuredContent) }] };
    } catch (error) {
      const { code, message } = refusalOf(error);
      return { isError: true, content: [{ type: "text", text: `${code}: ${message}` }] };
    }
  }
  // A misspelt level or filter would otherwise pass unnoticed.
  const inputSchema: z.ZodObject = config.inputSchema.strict();
  return (server, viewer, scan) =>
    server.registerTool(name, { ...config, inputSchema, annotations }, (input) => call(viewer, input, scan));
}

export const TOOLS = [
  tool(
    "search_runs",
    {
      description: "Lists the runs that match some words, an id or filters. With no arguments, the newest runs.",
      inputSchema: runQuery.extend({ limit }),
      outputSchema: runPage,
    },
    (viewer, query, scan) => listRuns(viewer, query, { scan }),
  ),
  tool(
    "read_outline",
    {
      description:
        "A run's summary, its first 100 notes and scores, and its steps in order, without their inputs and outputs. For a failed run, also where the failure began.",
      inputSchema: ofRun.extend({
        offset: z.int().min(0).default(0).describe("The next_offset of the call before."),
        limit: z.int().min(1).max(1000).default(200),
        plumbing: z.boolean().default(false).describe("Include the framework's own steps."),
      }),
      outputSchema: runOutline.extend({
        notes: notePage.shape.notes,
        scores: scorePage.shape.scores,
        has_more_notes: z.boolean(),
        has_more_scores: z.boolean(),
      }),
    },
    async (viewer, request) => {
      const outline = await getOutline(viewer, await runOf(viewer, request), request);
      const [{ run }, first] = [outline, { limit: 100 }];
      const { notes, next_cursor: nextNotes } = await notesAt(run, run.level, first);
      const { scores, next_cursor: nextScores } = await scoresAt(run, run.level, first);
      return { ...outline, notes, scores, has_more_notes: nextNotes !== null, has_more_scores: nextScores !== null };
    },
  ),
  tool(
    "read_step",
    {
      description:
        "One step of a run. A model call has its finish reason. Where the level is bodies, a step has its input, output and error, and a model call its settings and tool definitions. A long text comes in pieces: pass next_offset as offset for the next.",
      inputSchema: ofRun.extend({
        step: z.string().describe("A step's id, from read_outline or from a match of search_runs."),
        length: z
          .int()
          .min(1)
          .max(MAX_STEP_TEXT)
          .default(20_000)
          .describe("The most characters to give of the input, and of the output."),
        offset: textOffset,
      }),
      outputSchema: stepDetail,
    },
    async (viewer, request) => getStep(viewer, await runOf(viewer, request), request),
  ),
  tool(
    "list_problems",
    {
      description:
        "A project's failures, grouped by agent, failing step and error class, the commonest first. search_runs with problem gives one's runs.",
      inputSchema: problemsQuery.extend({ project, limit }),
      outputSchema: problemPage,
    },
    (viewer, query) => listProblems(viewer, query.project, query),
  ),
  tool(
    "read_problem",
    {
      description: "One problem, with its messages, releases and end users where the level shows them.",
      inputSchema: problemQuery.extend({
        project: project.optional(),
        problem: z.string().max(2000).describe("Its id or, with no need of project, the address of its page."),
      }),
      outputSchema: problemDetail,
    },
    (viewer, query) => getProblem(viewer, problemOf(query), query),
  ),
  tool(
    "list_threads",
    {
      description:
        "A project's threads, or one end user's, with their runs, failures and cost. search_runs with thread gives one's runs.",
      inputSchema: threadsQuery.extend({ project, limit }),
      outputSchema: threadPage,
    },
    (viewer, query, scan) => listThreads(viewer, query.project, query, scan),
  ),
  tool(
    "break_down_runs",
    {
      description:
        "Counts the runs that match, with their failures, duration, tokens and cost, by agent, model, tool, release, environment, end user, project, a metadata key or a score. Use it to compare releases, or to see where the cost goes.",
      inputSchema: breakdownQuery.extend({ limit: z.int().min(1).max(1000).default(50) }),
      outputSchema: breakdownView,
    },
    getBreakdown,
  ),
];
