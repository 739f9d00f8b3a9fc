-- AlterTable
ALTER TABLE "Run" ADD COLUMN "erasedAt" TEXT;
ALTER TABLE "Run" ADD COLUMN "formerKey" REAL;
ALTER TABLE "Run" ADD COLUMN "storedLevel" TEXT;

-- AlterTable
ALTER TABLE "Project" ADD COLUMN "bodiesDays" INTEGER;
ALTER TABLE "Project" ADD COLUMN "masks" TEXT NOT NULL DEFAULT '{}';
ALTER TABLE "Project" ADD COLUMN "storeLevel" TEXT NOT NULL DEFAULT 'bodies';
