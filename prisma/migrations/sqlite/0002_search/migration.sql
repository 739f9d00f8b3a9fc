-- Prisma's schema cannot express a search index. Words are split in lib/runs/search, so the tokenizer only splits at spaces.
CREATE VIRTUAL TABLE "Search" USING fts5(words, content='', contentless_delete=1, detail=none, tokenize='ascii');
CREATE VIRTUAL TABLE "SearchWord" USING fts5vocab("Search", instance);

INSERT INTO "Site" ("id") VALUES (1);
INSERT INTO "Project" ("name", "createdAt") VALUES ('default', strftime('%Y-%m-%dT%H:%M:%f+00:00'));
