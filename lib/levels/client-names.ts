/** The clients whose habits are known. A step names its client only by one of these, so the name is never content. */
export const CLIENT_NAMES = [
  "openai-agents-python",
  "openai-agents-js",
  "google-adk",
  "ai-sdk",
  "mastra",
  "langsmith-otel",
  "claude-code",
  "codex",
  "litellm",
  "openinference-vercel",
] as const;

export type Client = (typeof CLIENT_NAMES)[number];
