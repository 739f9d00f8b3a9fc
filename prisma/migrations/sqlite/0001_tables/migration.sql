-- CreateTable
CREATE TABLE "Site" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "signingKeyId" TEXT,
    "secretId" TEXT,
    "accessRevision" INTEGER NOT NULL DEFAULT 0
);

-- CreateTable
CREATE TABLE "User" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "email" TEXT NOT NULL,
    "passwordHash" TEXT,
    "admin" BOOLEAN NOT NULL DEFAULT false,
    "disabledAt" DATETIME,
    "signedInAt" DATETIME,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "Session" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "userId" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" DATETIME NOT NULL,
    CONSTRAINT "Session_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Team" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "TeamMember" (
    "teamId" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "synced" BOOLEAN NOT NULL DEFAULT false,

    PRIMARY KEY ("teamId", "userId"),
    CONSTRAINT "TeamMember_teamId_fkey" FOREIGN KEY ("teamId") REFERENCES "Team" ("id") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "TeamMember_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Project" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "ceiling" TEXT DEFAULT 'bodies',
    "linkCeiling" TEXT DEFAULT 'bodies',
    "retainDays" INTEGER,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "Grant" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "projectName" TEXT NOT NULL,
    "userId" TEXT,
    "teamId" TEXT,
    "level" TEXT NOT NULL,
    "expiresAt" DATETIME,
    CONSTRAINT "Grant_projectName_fkey" FOREIGN KEY ("projectName") REFERENCES "Project" ("name") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "Grant_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User" ("id") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "Grant_teamId_fkey" FOREIGN KEY ("teamId") REFERENCES "Team" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Token" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "hash" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "userId" TEXT,
    "projectName" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" DATETIME,
    "lastUsedAt" DATETIME,
    CONSTRAINT "Token_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User" ("id") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "Token_projectName_fkey" FOREIGN KEY ("projectName") REFERENCES "Project" ("name") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "ShareLink" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "hash" TEXT NOT NULL,
    "projectName" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "level" TEXT NOT NULL,
    "step" TEXT,
    "signedInOnly" BOOLEAN NOT NULL,
    "creatorId" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" DATETIME NOT NULL,
    "revokedAt" DATETIME,
    "lastUsedAt" DATETIME,
    CONSTRAINT "ShareLink_projectName_fkey" FOREIGN KEY ("projectName") REFERENCES "Project" ("name") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "ShareLink_creatorId_fkey" FOREIGN KEY ("creatorId") REFERENCES "User" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "AuditEntry" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "at" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "actor" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "project" TEXT,
    "subject" TEXT,
    "detail" TEXT,
    "via" TEXT NOT NULL,
    "fold" TEXT,
    "count" INTEGER NOT NULL DEFAULT 1,
    "lastAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "Run" (
    "key" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "project" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "sample" BOOLEAN NOT NULL,
    "hidden" BOOLEAN NOT NULL,
    "head" TEXT NOT NULL,
    "heardAt" REAL NOT NULL,
    "dueAt" REAL,
    "summary" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "evidence" TEXT NOT NULL,
    "listedAt" TEXT NOT NULL,
    "startedAt" TEXT,
    "endedAt" TEXT,
    "durationMs" REAL,
    "parts" INTEGER NOT NULL,
    "steps" INTEGER NOT NULL,
    "agent" TEXT,
    "surface" TEXT,
    "thread" TEXT,
    "parentRun" TEXT,
    "inputTokens" REAL,
    "outputTokens" REAL,
    "tokens" REAL,
    "cacheReadTokens" REAL,
    "costUsd" REAL,
    "costIsPartial" BOOLEAN NOT NULL,
    "title" TEXT,
    "error" TEXT,
    "counted" TEXT,
    "isCounted" BOOLEAN NOT NULL,
    CONSTRAINT "Run_project_fkey" FOREIGN KEY ("project") REFERENCES "Project" ("name") ON DELETE RESTRICT ON UPDATE CASCADE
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
    "signature" BLOB,
    "problems" TEXT,
    "outputProblems" TEXT,
    "manifest" BLOB,

    PRIMARY KEY ("runKey", "number"),
    CONSTRAINT "Part_runKey_fkey" FOREIGN KEY ("runKey") REFERENCES "Run" ("key") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Chunk" (
    "runKey" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "part" INTEGER NOT NULL,
    "bytesBefore" REAL NOT NULL,
    "size" REAL NOT NULL,
    "eventsBefore" INTEGER NOT NULL,
    "feedBefore" INTEGER NOT NULL,
    "replayBefore" INTEGER NOT NULL,
    "text" BLOB,
    "lines" BLOB NOT NULL,
    "payloads" BLOB NOT NULL,

    PRIMARY KEY ("runKey", "position"),
    CONSTRAINT "Chunk_runKey_fkey" FOREIGN KEY ("runKey") REFERENCES "Run" ("key") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "FileBlock" (
    "runKey" INTEGER NOT NULL,
    "part" INTEGER NOT NULL,
    "path" TEXT NOT NULL,
    "offset" INTEGER NOT NULL,
    "size" INTEGER NOT NULL,
    "bytes" BLOB NOT NULL,
    "object" TEXT,

    PRIMARY KEY ("runKey", "part", "path", "offset"),
    CONSTRAINT "FileBlock_runKey_fkey" FOREIGN KEY ("runKey") REFERENCES "Run" ("key") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "BucketObject" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "owner" TEXT NOT NULL,
    "keepUntil" REAL NOT NULL
);

-- CreateTable
CREATE TABLE "Purge" (
    "runKey" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "dueAt" REAL NOT NULL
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

    PRIMARY KEY ("runKey", "id"),
    CONSTRAINT "Step_runKey_fkey" FOREIGN KEY ("runKey") REFERENCES "Run" ("key") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Label" (
    "runKey" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "value" TEXT NOT NULL,

    PRIMARY KEY ("runKey", "kind", "value"),
    CONSTRAINT "Label_runKey_fkey" FOREIGN KEY ("runKey") REFERENCES "Run" ("key") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Total" (
    "project" TEXT NOT NULL,
    "hours" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "start" INTEGER NOT NULL,
    "value" TEXT NOT NULL,
    "figures" TEXT NOT NULL,

    PRIMARY KEY ("project", "hours", "kind", "start", "value"),
    CONSTRAINT "Total_project_fkey" FOREIGN KEY ("project") REFERENCES "Project" ("name") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Tombstone" (
    "project" TEXT NOT NULL,
    "id" TEXT NOT NULL,

    PRIMARY KEY ("project", "id")
);

-- CreateTable
CREATE TABLE "Agent" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "hash" TEXT NOT NULL,
    "issued" BOOLEAN NOT NULL,
    "tokenId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "platform" TEXT,
    "parentId" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT "Agent_tokenId_fkey" FOREIGN KEY ("tokenId") REFERENCES "Token" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "RefusedRequest" (
    "project" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "code" TEXT NOT NULL,
    "message" TEXT NOT NULL,
    "count" REAL NOT NULL,
    "lastAt" DATETIME NOT NULL,

    PRIMARY KEY ("project", "source", "code")
);

-- CreateTable
CREATE TABLE "OwnPrice" (
    "model" TEXT NOT NULL PRIMARY KEY,
    "input" REAL NOT NULL,
    "output" REAL NOT NULL,
    "cacheRead" REAL,
    "cacheWrite" REAL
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
