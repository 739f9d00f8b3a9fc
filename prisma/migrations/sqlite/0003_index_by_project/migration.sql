CREATE TABLE "new_Label" (
    "runKey" INTEGER NOT NULL,
    "project" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "value" TEXT NOT NULL,

    PRIMARY KEY ("runKey", "kind", "value"),
    CONSTRAINT "Label_runKey_fkey" FOREIGN KEY ("runKey") REFERENCES "Run" ("key") ON DELETE CASCADE ON UPDATE CASCADE
);
INSERT INTO "new_Label" SELECT "runKey", "project", "kind", "value" FROM "Label" JOIN "Run" ON "key" = "runKey";
DROP TABLE "Label";
ALTER TABLE "new_Label" RENAME TO "Label";
CREATE INDEX "Label_project_kind_value_runKey_idx" ON "Label"("project", "kind", "value", "runKey");

-- Puts its project's mark, as markOf in lib/runs/search/documents.ts computes it, before each search word.
CREATE VIRTUAL TABLE "new_Search" USING fts5(words, content='', contentless_delete=1, detail=none, tokenize='ascii');
WITH RECURSIVE "hashing" ("name", "letters", "hash") AS (
    SELECT "name", 0, 0 FROM "Project"
    UNION ALL
    SELECT "name", "letters" + 1, ("hash" * 1000003 + unicode(substr("name", "letters" + 1, 1))) % 4294967291
    FROM "hashing" WHERE "letters" < length("name")
),
"marks" AS MATERIALIZED (SELECT "name", printf('%08x', "hash") AS "mark" FROM "hashing" WHERE "letters" = length("name")),
"documents" AS (SELECT "doc", group_concat("term", ' ') AS "words" FROM "SearchWord" GROUP BY "doc")
INSERT INTO "new_Search" ("rowid", "words")
SELECT "doc", "mark" || replace("words", ' ', ' ' || "mark")
FROM "documents" CROSS JOIN "Run" ON "key" = "doc" >> 21 CROSS JOIN "marks" ON "name" = "project";
DROP TABLE "SearchWord";
DROP TABLE "Search";
ALTER TABLE "new_Search" RENAME TO "Search";
CREATE VIRTUAL TABLE "SearchWord" USING fts5vocab("Search", instance);
