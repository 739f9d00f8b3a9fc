-- CreateTable
CREATE TABLE "AccessRequest" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "projectName" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "wholeThread" BOOLEAN NOT NULL,
    "level" TEXT NOT NULL,
    "reason" TEXT NOT NULL,
    "askerId" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "state" TEXT NOT NULL DEFAULT 'pending',
    "decidedBy" TEXT,
    "decidedAt" DATETIME,
    "expiresAt" DATETIME,
    CONSTRAINT "AccessRequest_projectName_fkey" FOREIGN KEY ("projectName") REFERENCES "Project" ("name") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "AccessRequest_askerId_fkey" FOREIGN KEY ("askerId") REFERENCES "User" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Approver" (
    "projectName" TEXT NOT NULL,
    "userId" TEXT NOT NULL,

    PRIMARY KEY ("projectName", "userId"),
    CONSTRAINT "Approver_projectName_fkey" FOREIGN KEY ("projectName") REFERENCES "Project" ("name") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "Approver_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- AlterTable
ALTER TABLE "Project" ADD COLUMN "embedOrigins" TEXT NOT NULL DEFAULT '[]';
ALTER TABLE "Project" ADD COLUMN "openLabels" TEXT NOT NULL DEFAULT '{}';
ALTER TABLE "ShareLink" ADD COLUMN "label" TEXT;
ALTER TABLE "ShareLink" ADD COLUMN "people" TEXT;
ALTER TABLE "ShareLink" ADD COLUMN "view" TEXT NOT NULL DEFAULT 'run';

-- CreateIndex
CREATE INDEX "AccessRequest_askerId_expiresAt_idx" ON "AccessRequest"("askerId", "expiresAt");

-- CreateIndex
CREATE INDEX "AccessRequest_projectName_runId_idx" ON "AccessRequest"("projectName", "runId");

-- CreateIndex
CREATE INDEX "AccessRequest_state_createdAt_idx" ON "AccessRequest"("state", "createdAt");

-- CreateIndex
CREATE INDEX "AccessRequest_expiresAt_idx" ON "AccessRequest"("expiresAt");

-- CreateIndex
CREATE INDEX "Approver_userId_idx" ON "Approver"("userId");
