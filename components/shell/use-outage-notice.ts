import { useOffline } from "next/offline";
import { useEffect } from "react";
import { toast } from "sonner";

/** Next.js holds a link's page until the server is back. This says why nothing happens meanwhile. */
export function useOutageNotice(): void {
  const isOffline = useOffline();
  useEffect(() => {
    if (!isOffline) return;
    const id = toast.error("No connection to Docket’s server. Trying again…", { duration: Infinity });
    return () => void toast.dismiss(id);
  }, [isOffline]);
}
