-- CreateTable
CREATE TABLE "Note" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "step" TEXT,
    "parentId" TEXT,
    "authorId" TEXT,
    "level" "Level" NOT NULL,
    "text" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "editedAt" TIMESTAMP(3),
    "resolvedAt" TIMESTAMP(3),

    CONSTRAINT "Note_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Score" (
    "project" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "step" TEXT,
    "name" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "number" DOUBLE PRECISION,
    "authorId" TEXT,
    "createdAt" DOUBLE PRECISION NOT NULL,
    "label" TEXT,
    "comment" TEXT,

    CONSTRAINT "Score_pkey" PRIMARY KEY ("project","runId","id")
);

-- CreateTable
CREATE TABLE "Star" (
    "userId" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "runId" TEXT NOT NULL,

    CONSTRAINT "Star_pkey" PRIMARY KEY ("project","runId","userId")
);

-- CreateTable
CREATE TABLE "KeptRun" (
    "project" TEXT NOT NULL,
    "runId" TEXT NOT NULL,

    CONSTRAINT "KeptRun_pkey" PRIMARY KEY ("project","runId")
);

-- CreateTable
CREATE TABLE "InboxItem" (
    "id" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "noteId" TEXT,
    "project" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "level" "Level",
    "actor" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "readAt" TIMESTAMP(3),

    CONSTRAINT "InboxItem_pkey" PRIMARY KEY ("id")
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

-- AddForeignKey
ALTER TABLE "Note" ADD CONSTRAINT "Note_project_fkey" FOREIGN KEY ("project") REFERENCES "Project"("name") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Note" ADD CONSTRAINT "Note_parentId_fkey" FOREIGN KEY ("parentId") REFERENCES "Note"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Note" ADD CONSTRAINT "Note_authorId_fkey" FOREIGN KEY ("authorId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Score" ADD CONSTRAINT "Score_project_fkey" FOREIGN KEY ("project") REFERENCES "Project"("name") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Score" ADD CONSTRAINT "Score_authorId_fkey" FOREIGN KEY ("authorId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Star" ADD CONSTRAINT "Star_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Star" ADD CONSTRAINT "Star_project_fkey" FOREIGN KEY ("project") REFERENCES "Project"("name") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "KeptRun" ADD CONSTRAINT "KeptRun_project_fkey" FOREIGN KEY ("project") REFERENCES "Project"("name") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "InboxItem" ADD CONSTRAINT "InboxItem_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "InboxItem" ADD CONSTRAINT "InboxItem_noteId_fkey" FOREIGN KEY ("noteId") REFERENCES "Note"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "InboxItem" ADD CONSTRAINT "InboxItem_project_fkey" FOREIGN KEY ("project") REFERENCES "Project"("name") ON DELETE CASCADE ON UPDATE CASCADE;
