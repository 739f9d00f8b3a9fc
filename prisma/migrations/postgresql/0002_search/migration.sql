-- Prisma's schema cannot express a search index. Words are split in lib/runs/search, so PostgreSQL's parser is not used.
CREATE TABLE "Search" ("rowid" BIGINT PRIMARY KEY, "words" TSVECTOR NOT NULL);
CREATE INDEX "Search_words_idx" ON "Search" USING GIN ("words");

INSERT INTO "Site" ("id") VALUES (1);
INSERT INTO "Project" ("name") VALUES ('default');
