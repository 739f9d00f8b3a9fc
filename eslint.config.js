import next from "eslint-config-next/core-web-vitals";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

// A folder of lib/ may import only from the folders before it.
const LAYERS = [
  "errors",
  "json",
  "masking",
  "evidence",
  "levels",
  "feed",
  "outline",
  "sources",
  "site",
  "db",
  "access",
  "index",
  "store",
  "reader",
  "features",
  "http",
  "cli",
];

const layerRules = LAYERS.map((layer, index) => ({
  files: [`lib/${layer}/**`],
  ignores: ["**/*.test.ts"],
  rules: {
    "no-restricted-imports": [
      "error",
      {
        patterns: [
          { regex: "^@/", message: "Inside lib/, import by relative path." },
          ...LAYERS.slice(index + 1).map((later) => ({
            regex: `^(\\.\\./)+${later}/`,
            message: `lib/${layer} may not import from lib/${later}.`,
          })),
        ],
      },
    ],
  },
}));

export default defineConfig(
  globalIgnores(["**/.next", "**/dist", "lib/db/generated", "next-env.d.ts", "test-results", "playwright-report"]),
  next,
  typescript.configs.strict,
  {
    rules: {
      eqeqeq: "error",
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true, argsIgnorePattern: "^_" }],
    },
  },
  {
    files: ["**/*.ts", "**/*.tsx"],
    ignores: ["**/*.test.ts", "e2e/**"],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  // Playwright's fixtures take a callback named `use`, which is not React's.
  { files: ["e2e/**"], rules: { "react-hooks/rules-of-hooks": "off" } },
  layerRules,
);
