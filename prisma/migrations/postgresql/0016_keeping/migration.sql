-- AlterTable
ALTER TABLE "Project" ADD COLUMN     "bodiesDays" INTEGER,
ADD COLUMN     "masks" TEXT NOT NULL DEFAULT '{}',
ADD COLUMN     "storeLevel" "Level" NOT NULL DEFAULT 'bodies';

-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "erasedAt" TEXT,
ADD COLUMN     "formerKey" DOUBLE PRECISION,
ADD COLUMN     "storedLevel" TEXT;
