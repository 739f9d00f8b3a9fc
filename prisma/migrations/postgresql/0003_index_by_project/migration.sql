DROP INDEX "Label_kind_value_runKey_idx";
ALTER TABLE "Label" ADD COLUMN "project" TEXT;
UPDATE "Label" SET "project" = "Run"."project" FROM "Run" WHERE "key" = "runKey";
ALTER TABLE "Label" ALTER COLUMN "project" SET NOT NULL;
CREATE INDEX "Label_project_kind_value_runKey_idx" ON "Label"("project", "kind", "value", "runKey");

-- Puts its project's mark, as markOf in lib/runs/search/documents.ts computes it, before each search word.
DROP INDEX "Search_words_idx";
WITH RECURSIVE "mark" ("name", "letters", "hash") AS (
    SELECT "name", 0, 0::BIGINT FROM "Project"
    UNION ALL
    SELECT "name", "letters" + 1, ("hash" * 1000003 + ascii(substr("name", "letters" + 1, 1))) % 4294967291
    FROM "mark" WHERE "letters" < length("name")
)
UPDATE "Search"
SET "words" = array_to_tsvector(ARRAY(SELECT lpad(to_hex("hash"), 8, '0') || "word" FROM unnest(tsvector_to_array("words")) AS "word"))
FROM "Run" JOIN "mark" ON "name" = "project" AND "letters" = length("name")
WHERE "key" = "rowid" >> 21;
CREATE INDEX "Search_words_idx" ON "Search" USING GIN ("words");
