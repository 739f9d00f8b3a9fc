-- AlterTable
ALTER TABLE "User" ADD COLUMN     "invited" BOOLEAN NOT NULL DEFAULT true,
ADD COLUMN     "issuer" TEXT,
ADD COLUMN     "subject" TEXT,
ADD COLUMN     "usesProvider" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "Project" ADD COLUMN     "deletions" INTEGER NOT NULL DEFAULT 0;

-- CreateTable
CREATE TABLE "PasswordFailure" (
    "key" TEXT NOT NULL,
    "address" TEXT,
    "count" INTEGER NOT NULL,
    "lastAt" DOUBLE PRECISION NOT NULL,
    "expiresAt" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "PasswordFailure_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "AuditedRun" (
    "runId" TEXT NOT NULL,
    "entryId" INTEGER NOT NULL,
    "count" INTEGER NOT NULL,
    "lastAt" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "AuditedRun_pkey" PRIMARY KEY ("runId","entryId")
);

-- CreateIndex
CREATE INDEX "PasswordFailure_address_idx" ON "PasswordFailure"("address");

-- CreateIndex
CREATE INDEX "PasswordFailure_expiresAt_idx" ON "PasswordFailure"("expiresAt");

-- CreateIndex
CREATE UNIQUE INDEX "User_issuer_subject_key" ON "User"("issuer", "subject");

-- AddForeignKey
ALTER TABLE "AuditedRun" ADD CONSTRAINT "AuditedRun_entryId_fkey" FOREIGN KEY ("entryId") REFERENCES "AuditEntry"("id") ON DELETE CASCADE ON UPDATE CASCADE;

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
