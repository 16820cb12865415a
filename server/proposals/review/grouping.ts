import { OPEN_STATUSES } from "@/lib/proposal-statuses";
import { splitFrontMatter } from "@/lib/text/front-matter";
import { NEAR_COPY, similarity, sketchOf, telltales } from "@/lib/text/similarity";
import type { Db } from "../../platform/database/database";
import type { Prisma } from "../../platform/database/generated/client";
import { newId } from "../../platform/crypto";

const COMPARED_AT_ONCE = 50;

/** The group of the oldest near-copy among some proposals. */
async function groupOfCopy(db: Db, among: Prisma.ProposalWhereInput, sketch: number[]): Promise<string | null> {
  for (let skip = 0; ; skip += COMPARED_AT_ONCE) {
    const others = await db.proposal.findMany({
      where: { ...among, sketch: { hasSome: telltales(sketch) } },
      select: { sketch: true, groupId: true },
      orderBy: [{ createdAt: "asc" }, { id: "asc" }],
      skip,
      take: COMPARED_AT_ONCE,
    });
    const copy = others.find((other) => similarity(sketch, other.sketch) >= NEAR_COPY);
    if (copy || others.length < COMPARED_AT_ONCE) return copy?.groupId ?? null;
  }
}

/** Files a proposal with the open ones of the same name or nearly the same text. Call it for each new text. */
export async function groupProposal(db: Db, id: string, entry: string): Promise<void> {
  const { workspaceId, name } = await db.proposal.findUniqueOrThrow({ where: { id } });
  const sketch = sketchOf(splitFrontMatter(entry).body);
  const open = { workspaceId, id: { not: id }, status: { in: OPEN_STATUSES } };
  const namesake = await db.proposal.findFirst({
    where: { ...open, name },
    select: { groupId: true },
    orderBy: { createdAt: "asc" },
  });
  const groupId = namesake?.groupId ?? (await groupOfCopy(db, open, sketch)) ?? newId("group");
  await db.proposal.updateMany({ where: { id }, data: { sketch, groupId } });
}
