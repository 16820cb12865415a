import { useOffline } from "next/offline";
import { useEffect } from "react";
import { toast } from "sonner";
import { queryClient } from "../api/client";
import { serverAway } from "../api/outage";
import { useStore } from "../ui/store";

/** Says that the server is away, and fetches again what failed meanwhile. Pages and scripts wait by themselves. */
export function useOutage(): void {
  const isAway = [useOffline(), useStore(serverAway)].includes(true);
  useEffect(() => {
    if (!isAway) return;
    // At the bottom it would lie on a chat's message box for as long as it lasts.
    const id = toast.error("No connection to Docket’s server. Trying again…", {
      duration: Infinity,
      position: "top-center",
    });
    return () => {
      toast.dismiss(id);
      void queryClient.refetchQueries({ type: "active", predicate: ({ state }) => state.status === "error" });
    };
  }, [isAway]);
}
