import { skipToken, useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { Session } from "@/lib/contracts/sessions";
import { client } from "../api/client";

const PAGE = 500;

async function readNoteNames({ id, run }: Session, signal: AbortSignal): Promise<Map<number, string | null>> {
  const names = new Map<number, string | null>();
  // A transcript's notes are only context, and can be very many.
  if (!run) return names;
  for (let from = 0; ;) {
    const { data } = await client.sessions.timeline.query({ id, from, limit: PAGE, kind: "note" }, { signal });
    for (const { position, name } of data) names.set(position, name);
    if (data.length < PAGE) return names;
    from = data.at(-1)!.position + 1;
  }
}

/** By position. The outline names only tools, but a run's questions and answers are notes, and are steps too. */
export function useNoteNames(session: Session | undefined): UseQueryResult<Map<number, string | null>> {
  return useQuery({
    queryKey: ["note names", session?.id, session?.erased_receipts],
    queryFn: session ? ({ signal }) => readNoteNames(session, signal) : skipToken,
    refetchOnWindowFocus: false,
    gcTime: 30_000,
  });
}
