import { useQuery } from "@tanstack/react-query";
import type { Verdict } from "@/lib/contracts/evals";
import { api } from "../api/client";

/** The evaluation that stands for each evaluated version, oldest version first. */
export function useVerdicts(agentId: string | null): Verdict[] | undefined {
  const options = { enabled: agentId !== null, staleTime: 0, refetchInterval: 5000 };
  return useQuery(api.evals.byVersion.queryOptions({ id: agentId ?? "" }, options)).data?.data;
}
