import {
  keepPreviousData,
  skipToken,
  useMutation,
  useQuery,
  type UseMutationResult,
  type UseQueryResult,
} from "@tanstack/react-query";
import { toast } from "sonner";
import type { AppliedProject, ProjectPlan, ProjectRequest } from "@/lib/contracts/agent-projects";
import { rememberVersion } from "../agent/use-version";
import { postFiles } from "../api/post-files";

/** What the server's compiler says of a request. `key` tells one request from another. */
export function usePlan(request: ProjectRequest | undefined, key: unknown): UseQueryResult<ProjectPlan> {
  return useQuery({
    queryKey: ["project plan", request?.agent_id, request?.version, key],
    queryFn: request ? ({ signal }) => postFiles<ProjectPlan>("/v1/projects/plan", request, signal) : skipToken,
    placeholderData: keepPreviousData,
    staleTime: "static",
    gcTime: 0,
  });
}

export function useApply(
  onSaved: (agent: AppliedProject) => void,
): UseMutationResult<AppliedProject, Error, ProjectRequest & { message: string }> {
  return useMutation({
    mutationFn: (request) => postFiles<AppliedProject>("/v1/projects/apply", request),
    onSuccess(saved) {
      rememberVersion(saved);
      toast.success(`Saved as v${saved.version}`);
      onSaved(saved);
    },
  });
}
