// `npm run example -- "A question"`, with RUNGLASS_URL and RUNGLASS_KEY set.
import { ChatOpenAI } from "@langchain/openai";
import { Runglass } from "runglass-sdk";
import { askSupport } from "./agent";
import { SCENES } from "./script";
import { ScriptedModel } from "./scripted-model";

const { OPENAI_API_KEY: apiKey, OPENAI_BASE_URL: baseURL, OPENAI_MODEL: name = "gpt-4o-mini" } = process.env;
const model = apiKey ? new ChatOpenAI({ model: name, apiKey, configuration: { baseURL } }) : new ScriptedModel();
if (!apiKey) console.error("OPENAI_API_KEY is not set, so a scripted model answers.");

const question = process.argv.slice(2).join(" ") || SCENES[0].question;
const trace = new Runglass().trace(question, { surface: "chat", stream: true });
console.error(`Watch it at ${trace.url}`);
console.log(await askSupport(model, question, trace));
