import { tmpdir } from "node:os";
import path from "node:path";
import { forgetSite } from "./forget-site";

// Code that opens a site by mistake must not find the one of whoever runs the tests.
await forgetSite({ RUNGLASS_DATA: path.join(tmpdir(), "no-site"), DATABASE_URL: undefined });
