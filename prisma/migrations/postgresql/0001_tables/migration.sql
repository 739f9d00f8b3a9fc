-- CreateEnum
CREATE TYPE "Level" AS ENUM ('names', 'usage', 'bodies');

-- CreateEnum
CREATE TYPE "TokenKind" AS ENUM ('personal', 'ingest', 'setup', 'password');

-- CreateTable
CREATE TABLE "Site" (
    "id" INTEGER NOT NULL,
    "signingKeyId" TEXT,
    "secretId" TEXT,
    "accessRevision" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "Site_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "User" (
    "id" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "passwordHash" TEXT,
    "admin" BOOLEAN NOT NULL DEFAULT false,
    "disabledAt" TIMESTAMP(3),
    "signedInAt" TIMESTAMP(3),
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "User_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Session" (
    "id" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Session_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Team" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,

    CONSTRAINT "Team_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "TeamMember" (
    "teamId" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "synced" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "TeamMember_pkey" PRIMARY KEY ("teamId","userId")
);

-- CreateTable
CREATE TABLE "Project" (
    "name" TEXT NOT NULL,
    "ceiling" "Level" DEFAULT 'bodies',
    "linkCeiling" "Level" DEFAULT 'bodies',
    "retainDays" INTEGER,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Project_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "Grant" (
    "id" TEXT NOT NULL,
    "projectName" TEXT NOT NULL,
    "userId" TEXT,
    "teamId" TEXT,
    "level" "Level" NOT NULL,
    "expiresAt" TIMESTAMP(3),

    CONSTRAINT "Grant_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Token" (
    "id" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "kind" "TokenKind" NOT NULL,
    "name" TEXT NOT NULL,
    "userId" TEXT,
    "projectName" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMP(3),
    "lastUsedAt" TIMESTAMP(3),

    CONSTRAINT "Token_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ShareLink" (
    "id" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "projectName" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "level" "Level" NOT NULL,
    "step" TEXT,
    "signedInOnly" BOOLEAN NOT NULL,
    "creatorId" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMP(3) NOT NULL,
    "revokedAt" TIMESTAMP(3),
    "lastUsedAt" TIMESTAMP(3),

    CONSTRAINT "ShareLink_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AuditEntry" (
    "id" SERIAL NOT NULL,
    "at" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "actor" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "project" TEXT,
    "subject" TEXT,
    "detail" TEXT,
    "via" TEXT NOT NULL,
    "fold" TEXT,
    "count" INTEGER NOT NULL DEFAULT 1,
    "lastAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "AuditEntry_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Run" (
    "key" SERIAL NOT NULL,
    "project" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "sample" BOOLEAN NOT NULL,
    "hidden" BOOLEAN NOT NULL,
    "head" TEXT NOT NULL,
    "heardAt" DOUBLE PRECISION NOT NULL,
    "dueAt" DOUBLE PRECISION,
    "summary" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "evidence" TEXT NOT NULL,
    "listedAt" TEXT NOT NULL,
    "startedAt" TEXT,
    "endedAt" TEXT,
    "durationMs" DOUBLE PRECISION,
    "parts" INTEGER NOT NULL,
    "steps" INTEGER NOT NULL,
    "agent" TEXT,
    "surface" TEXT,
    "thread" TEXT,
    "parentRun" TEXT,
    "inputTokens" DOUBLE PRECISION,
    "outputTokens" DOUBLE PRECISION,
    "tokens" DOUBLE PRECISION,
    "cacheReadTokens" DOUBLE PRECISION,
    "costUsd" DOUBLE PRECISION,
    "costIsPartial" BOOLEAN NOT NULL,
    "title" TEXT,
    "error" TEXT,
    "counted" TEXT,
    "isCounted" BOOLEAN NOT NULL,

    CONSTRAINT "Run_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "Part" (
    "runKey" INTEGER NOT NULL,
    "number" INTEGER NOT NULL,
    "evidence" TEXT NOT NULL,
    "eventsBefore" INTEGER NOT NULL,
    "feedBefore" INTEGER NOT NULL,
    "replayBefore" INTEGER NOT NULL,
    "events" INTEGER NOT NULL,
    "feedItems" INTEGER NOT NULL,
    "replayItems" INTEGER NOT NULL,
    "outcome" TEXT,
    "sealedAt" TEXT,
    "keyId" TEXT,
    "signature" BYTEA,
    "problems" TEXT,
    "outputProblems" TEXT,
    "manifest" BYTEA,

    CONSTRAINT "Part_pkey" PRIMARY KEY ("runKey","number")
);

-- CreateTable
CREATE TABLE "Chunk" (
    "runKey" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "part" INTEGER NOT NULL,
    "bytesBefore" DOUBLE PRECISION NOT NULL,
    "size" DOUBLE PRECISION NOT NULL,
    "eventsBefore" INTEGER NOT NULL,
    "feedBefore" INTEGER NOT NULL,
    "replayBefore" INTEGER NOT NULL,
    "text" BYTEA,
    "lines" BYTEA NOT NULL,
    "payloads" BYTEA NOT NULL,

    CONSTRAINT "Chunk_pkey" PRIMARY KEY ("runKey","position")
);

-- CreateTable
CREATE TABLE "FileBlock" (
    "runKey" INTEGER NOT NULL,
    "part" INTEGER NOT NULL,
    "path" TEXT NOT NULL,
    "offset" INTEGER NOT NULL,
    "size" INTEGER NOT NULL,
    "bytes" BYTEA NOT NULL,
    "object" TEXT,

    CONSTRAINT "FileBlock_pkey" PRIMARY KEY ("runKey","part","path","offset")
);

-- CreateTable
CREATE TABLE "BucketObject" (
    "name" TEXT NOT NULL,
    "owner" TEXT NOT NULL,
    "keepUntil" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "BucketObject_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "Purge" (
    "runKey" INTEGER NOT NULL,
    "dueAt" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "Purge_pkey" PRIMARY KEY ("runKey")
);

-- CreateTable
CREATE TABLE "Step" (
    "runKey" INTEGER NOT NULL,
    "id" TEXT NOT NULL,
    "parentId" TEXT,
    "startAt" INTEGER,
    "endAt" INTEGER,
    "amendedAt" INTEGER,
    "usageBelow" BOOLEAN NOT NULL,
    "usage" TEXT,

    CONSTRAINT "Step_pkey" PRIMARY KEY ("runKey","id")
);

-- CreateTable
CREATE TABLE "Label" (
    "runKey" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "value" TEXT NOT NULL,

    CONSTRAINT "Label_pkey" PRIMARY KEY ("runKey","kind","value")
);

-- CreateTable
CREATE TABLE "Total" (
    "project" TEXT NOT NULL,
    "hours" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "start" INTEGER NOT NULL,
    "value" TEXT NOT NULL,
    "figures" TEXT NOT NULL,

    CONSTRAINT "Total_pkey" PRIMARY KEY ("project","hours","kind","start","value")
);

-- CreateTable
CREATE TABLE "Tombstone" (
    "project" TEXT NOT NULL,
    "id" TEXT NOT NULL,

    CONSTRAINT "Tombstone_pkey" PRIMARY KEY ("project","id")
);

-- CreateTable
CREATE TABLE "Agent" (
    "id" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "issued" BOOLEAN NOT NULL,
    "tokenId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "platform" TEXT,
    "parentId" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Agent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "RefusedRequest" (
    "project" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "code" TEXT NOT NULL,
    "message" TEXT NOT NULL,
    "count" DOUBLE PRECISION NOT NULL,
    "lastAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "RefusedRequest_pkey" PRIMARY KEY ("project","source","code")
);

-- CreateTable
CREATE TABLE "OwnPrice" (
    "model" TEXT NOT NULL,
    "input" DOUBLE PRECISION NOT NULL,
    "output" DOUBLE PRECISION NOT NULL,
    "cacheRead" DOUBLE PRECISION,
    "cacheWrite" DOUBLE PRECISION,

    CONSTRAINT "OwnPrice_pkey" PRIMARY KEY ("model")
);

-- CreateIndex
CREATE UNIQUE INDEX "User_email_key" ON "User"("email");

-- CreateIndex
CREATE INDEX "Session_userId_idx" ON "Session"("userId");

-- CreateIndex
CREATE UNIQUE INDEX "Team_name_key" ON "Team"("name");

-- CreateIndex
CREATE INDEX "TeamMember_userId_idx" ON "TeamMember"("userId");

-- CreateIndex
CREATE UNIQUE INDEX "Grant_userId_projectName_key" ON "Grant"("userId", "projectName");

-- CreateIndex
CREATE UNIQUE INDEX "Grant_teamId_projectName_key" ON "Grant"("teamId", "projectName");

-- CreateIndex
CREATE UNIQUE INDEX "Token_hash_key" ON "Token"("hash");

-- CreateIndex
CREATE UNIQUE INDEX "ShareLink_hash_key" ON "ShareLink"("hash");

-- CreateIndex
CREATE INDEX "ShareLink_projectName_runId_idx" ON "ShareLink"("projectName", "runId");

-- CreateIndex
CREATE INDEX "ShareLink_creatorId_idx" ON "ShareLink"("creatorId");

-- CreateIndex
CREATE INDEX "ShareLink_expiresAt_idx" ON "ShareLink"("expiresAt");

-- CreateIndex
CREATE UNIQUE INDEX "AuditEntry_fold_key" ON "AuditEntry"("fold");

-- CreateIndex
CREATE INDEX "AuditEntry_at_idx" ON "AuditEntry"("at");

-- CreateIndex
CREATE INDEX "AuditEntry_project_subject_idx" ON "AuditEntry"("project", "subject");

-- CreateIndex
CREATE INDEX "Run_project_listedAt_idx" ON "Run"("project", "listedAt");

-- CreateIndex
CREATE INDEX "Run_project_status_listedAt_idx" ON "Run"("project", "status", "listedAt");

-- CreateIndex
CREATE INDEX "Run_project_agent_listedAt_idx" ON "Run"("project", "agent", "listedAt");

-- CreateIndex
CREATE INDEX "Run_project_source_listedAt_idx" ON "Run"("project", "source", "listedAt");

-- CreateIndex
CREATE INDEX "Run_project_surface_listedAt_idx" ON "Run"("project", "surface", "listedAt");

-- CreateIndex
CREATE INDEX "Run_project_durationMs_listedAt_idx" ON "Run"("project", "durationMs", "listedAt");

-- CreateIndex
CREATE INDEX "Run_project_tokens_listedAt_idx" ON "Run"("project", "tokens", "listedAt");

-- CreateIndex
CREATE INDEX "Run_project_costUsd_listedAt_idx" ON "Run"("project", "costUsd", "listedAt");

-- CreateIndex
CREATE INDEX "Run_isCounted_project_idx" ON "Run"("isCounted", "project");

-- CreateIndex
CREATE INDEX "Run_listedAt_idx" ON "Run"("listedAt");

-- CreateIndex
CREATE INDEX "Run_dueAt_idx" ON "Run"("dueAt");

-- CreateIndex
CREATE INDEX "Run_thread_idx" ON "Run"("thread");

-- CreateIndex
CREATE INDEX "Run_parentRun_idx" ON "Run"("parentRun");

-- CreateIndex
CREATE UNIQUE INDEX "Run_project_id_key" ON "Run"("project", "id");

-- CreateIndex
CREATE INDEX "FileBlock_object_idx" ON "FileBlock"("object");

-- CreateIndex
CREATE INDEX "BucketObject_owner_idx" ON "BucketObject"("owner");

-- CreateIndex
CREATE INDEX "BucketObject_keepUntil_idx" ON "BucketObject"("keepUntil");

-- CreateIndex
CREATE INDEX "Label_kind_value_runKey_idx" ON "Label"("kind", "value", "runKey");

-- CreateIndex
CREATE UNIQUE INDEX "Agent_hash_key" ON "Agent"("hash");

-- CreateIndex
CREATE INDEX "Agent_tokenId_idx" ON "Agent"("tokenId");

-- AddForeignKey
ALTER TABLE "Session" ADD CONSTRAINT "Session_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "TeamMember" ADD CONSTRAINT "TeamMember_teamId_fkey" FOREIGN KEY ("teamId") REFERENCES "Team"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "TeamMember" ADD CONSTRAINT "TeamMember_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Grant" ADD CONSTRAINT "Grant_projectName_fkey" FOREIGN KEY ("projectName") REFERENCES "Project"("name") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Grant" ADD CONSTRAINT "Grant_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Grant" ADD CONSTRAINT "Grant_teamId_fkey" FOREIGN KEY ("teamId") REFERENCES "Team"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Token" ADD CONSTRAINT "Token_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Token" ADD CONSTRAINT "Token_projectName_fkey" FOREIGN KEY ("projectName") REFERENCES "Project"("name") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ShareLink" ADD CONSTRAINT "ShareLink_projectName_fkey" FOREIGN KEY ("projectName") REFERENCES "Project"("name") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ShareLink" ADD CONSTRAINT "ShareLink_creatorId_fkey" FOREIGN KEY ("creatorId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_project_fkey" FOREIGN KEY ("project") REFERENCES "Project"("name") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Part" ADD CONSTRAINT "Part_runKey_fkey" FOREIGN KEY ("runKey") REFERENCES "Run"("key") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Chunk" ADD CONSTRAINT "Chunk_runKey_fkey" FOREIGN KEY ("runKey") REFERENCES "Run"("key") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "FileBlock" ADD CONSTRAINT "FileBlock_runKey_fkey" FOREIGN KEY ("runKey") REFERENCES "Run"("key") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Step" ADD CONSTRAINT "Step_runKey_fkey" FOREIGN KEY ("runKey") REFERENCES "Run"("key") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Label" ADD CONSTRAINT "Label_runKey_fkey" FOREIGN KEY ("runKey") REFERENCES "Run"("key") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Total" ADD CONSTRAINT "Total_project_fkey" FOREIGN KEY ("project") REFERENCES "Project"("name") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Agent" ADD CONSTRAINT "Agent_tokenId_fkey" FOREIGN KEY ("tokenId") REFERENCES "Token"("id") ON DELETE CASCADE ON UPDATE CASCADE;
