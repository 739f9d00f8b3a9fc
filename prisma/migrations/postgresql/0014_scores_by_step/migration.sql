-- CreateIndex
CREATE INDEX "Score_project_runId_step_idx" ON "Score"("project", "runId", "step");
