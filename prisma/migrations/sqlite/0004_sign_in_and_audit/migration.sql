-- CreateTable
CREATE TABLE "PasswordFailure" (
    "key" TEXT NOT NULL PRIMARY KEY,
    "address" TEXT,
    "count" INTEGER NOT NULL,
    "lastAt" REAL NOT NULL,
    "expiresAt" REAL NOT NULL
);

-- CreateTable
CREATE TABLE "AuditedRun" (
    "runId" TEXT NOT NULL,
    "entryId" INTEGER NOT NULL,
    "count" INTEGER NOT NULL,
    "lastAt" REAL NOT NULL,

    PRIMARY KEY ("runId", "entryId"),
    CONSTRAINT "AuditedRun_entryId_fkey" FOREIGN KEY ("entryId") REFERENCES "AuditEntry" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- AlterTable
ALTER TABLE "User" ADD COLUMN "invited" BOOLEAN NOT NULL DEFAULT true;
ALTER TABLE "User" ADD COLUMN "usesProvider" BOOLEAN NOT NULL DEFAULT false;
ALTER TABLE "User" ADD COLUMN "issuer" TEXT;
ALTER TABLE "User" ADD COLUMN "subject" TEXT;
ALTER TABLE "Project" ADD COLUMN "deletions" INTEGER NOT NULL DEFAULT 0;

-- CreateIndex
CREATE UNIQUE INDEX "User_issuer_subject_key" ON "User"("issuer", "subject");

-- CreateIndex
CREATE INDEX "PasswordFailure_address_idx" ON "PasswordFailure"("address");

-- CreateIndex
CREATE INDEX "PasswordFailure_expiresAt_idx" ON "PasswordFailure"("expiresAt");

-- The audit log says who came through the identity provider. Their sessions were made to last 30 days.
UPDATE "User" SET "usesProvider" = true
WHERE "email" IN (SELECT "actor" FROM "AuditEntry" WHERE "action" = 'session.start' AND "detail" = 'single sign-on');
DELETE FROM "Session" WHERE "userId" IN (SELECT "id" FROM "User" WHERE "usesProvider");

-- An account that single sign-on made, and that was given nothing since, may be a stranger's.
UPDATE "User" SET "invited" = false
WHERE "email" IN (SELECT "subject" FROM "AuditEntry" WHERE "action" = 'user.add' AND "detail" = 'by single sign-on')
  AND "usesProvider" AND NOT "admin" AND "passwordHash" IS NULL
  AND NOT EXISTS (SELECT 1 FROM "Grant" WHERE "userId" = "User"."id")
  AND NOT EXISTS (SELECT 1 FROM "TeamMember" WHERE "userId" = "User"."id");
UPDATE "Token" SET "expiresAt" = "createdAt" WHERE "userId" IN (SELECT "id" FROM "User" WHERE NOT "invited");
