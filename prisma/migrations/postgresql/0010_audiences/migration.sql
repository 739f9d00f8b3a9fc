-- AlterTable
ALTER TABLE "Project" ADD COLUMN     "embedOrigins" TEXT NOT NULL DEFAULT '[]',
ADD COLUMN     "openLabels" TEXT NOT NULL DEFAULT '{}';

-- AlterTable
ALTER TABLE "ShareLink" ADD COLUMN     "label" TEXT,
ADD COLUMN     "people" TEXT,
ADD COLUMN     "view" TEXT NOT NULL DEFAULT 'run';

-- CreateTable
CREATE TABLE "AccessRequest" (
    "id" TEXT NOT NULL,
    "projectName" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "wholeThread" BOOLEAN NOT NULL,
    "level" "Level" NOT NULL,
    "reason" TEXT NOT NULL,
    "askerId" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "state" TEXT NOT NULL DEFAULT 'pending',
    "decidedBy" TEXT,
    "decidedAt" TIMESTAMP(3),
    "expiresAt" TIMESTAMP(3),

    CONSTRAINT "AccessRequest_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Approver" (
    "projectName" TEXT NOT NULL,
    "userId" TEXT NOT NULL,

    CONSTRAINT "Approver_pkey" PRIMARY KEY ("projectName","userId")
);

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

-- AddForeignKey
ALTER TABLE "AccessRequest" ADD CONSTRAINT "AccessRequest_projectName_fkey" FOREIGN KEY ("projectName") REFERENCES "Project"("name") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AccessRequest" ADD CONSTRAINT "AccessRequest_askerId_fkey" FOREIGN KEY ("askerId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Approver" ADD CONSTRAINT "Approver_projectName_fkey" FOREIGN KEY ("projectName") REFERENCES "Project"("name") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Approver" ADD CONSTRAINT "Approver_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;
