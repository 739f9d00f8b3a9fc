import * as z from "zod";
import { runParams } from "@/lib/http/run-params";

export const alertParams = runParams.pick({ project: true }).extend({ alert: z.string() });
