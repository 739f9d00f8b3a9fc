-- CreateTable
CREATE TABLE "Note" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "project" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "step" TEXT,
    "parentId" TEXT,
    "authorId" TEXT,
    "level" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "editedAt" DATETIME,
    "resolvedAt" DATETIME,
    CONSTRAINT "Note_project_fkey" FOREIGN KEY ("project") REFERENCES "Project" ("name") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "Note_parentId_fkey" FOREIGN KEY ("parentId") REFERENCES "Note" ("id") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "Note_authorId_fkey" FOREIGN KEY ("authorId") REFERENCES "User" ("id") ON DELETE SET NULL ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Score" (
    "project" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "step" TEXT,
    "name" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "number" REAL,
    "authorId" TEXT,
    "createdAt" REAL NOT NULL,
    "label" TEXT,
    "comment" TEXT,

    PRIMARY KEY ("project", "runId", "id"),
    CONSTRAINT "Score_project_fkey" FOREIGN KEY ("project") REFERENCES "Project" ("name") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "Score_authorId_fkey" FOREIGN KEY ("authorId") REFERENCES "User" ("id") ON DELETE SET NULL ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Star" (
    "userId" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "runId" TEXT NOT NULL,

    PRIMARY KEY ("project", "runId", "userId"),
    CONSTRAINT "Star_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User" ("id") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "Star_project_fkey" FOREIGN KEY ("project") REFERENCES "Project" ("name") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "KeptRun" (
    "project" TEXT NOT NULL,
    "runId" TEXT NOT NULL,

    PRIMARY KEY ("project", "runId"),
    CONSTRAINT "KeptRun_project_fkey" FOREIGN KEY ("project") REFERENCES "Project" ("name") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "InboxItem" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "userId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "noteId" TEXT,
    "project" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "level" TEXT,
    "actor" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "readAt" DATETIME,
    CONSTRAINT "InboxItem_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User" ("id") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "InboxItem_noteId_fkey" FOREIGN KEY ("noteId") REFERENCES "Note" ("id") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "InboxItem_project_fkey" FOREIGN KEY ("project") REFERENCES "Project" ("name") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateIndex
CREATE INDEX "Note_project_runId_idx" ON "Note"("project", "runId");

-- CreateIndex
CREATE INDEX "Note_parentId_idx" ON "Note"("parentId");

-- CreateIndex
CREATE INDEX "Score_project_name_runId_number_idx" ON "Score"("project", "name", "runId", "number");

-- CreateIndex
CREATE INDEX "Score_project_id_idx" ON "Score"("project", "id");

-- CreateIndex
CREATE INDEX "Star_userId_idx" ON "Star"("userId");

-- CreateIndex
CREATE INDEX "InboxItem_userId_createdAt_idx" ON "InboxItem"("userId", "createdAt");

-- CreateIndex
CREATE INDEX "InboxItem_project_runId_idx" ON "InboxItem"("project", "runId");

-- CreateIndex
CREATE INDEX "InboxItem_noteId_idx" ON "InboxItem"("noteId");

-- CreateIndex
CREATE UNIQUE INDEX "InboxItem_subject_userId_kind_key" ON "InboxItem"("subject", "userId", "kind");
