-- AlterTable
ALTER TABLE "trials" ADD COLUMN     "interrupted" BOOLEAN NOT NULL DEFAULT false;

UPDATE "trials" SET "interrupted" = true
WHERE "state" = 'error' AND "session_id" IS NOT NULL AND "checks_json" LIKE '%"message":"The trial did not finish.%';

-- A fork begins when it is made.
UPDATE "sessions" SET "started_at" = "stored_at", "ended_at" = greatest("ended_at", "stored_at") WHERE "fork_at" > 0;
