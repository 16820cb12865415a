import { headers } from "next/headers";
import type { Preloaded } from "@/components/api/use-preloaded";
import { bridge, type Reader } from "@/server/api/bridge";

/**
 * Reads what a page shows first, to send it with the document. Within the app a page asks for itself, since the router
 * may show an answer again much later. So does a page whose read fails here, and it then shows the reason.
 */
export async function preload<Data>(read: (api: Reader) => Promise<Data>): Promise<Preloaded<Data>> {
  const request = await headers();
  if (!request.get("accept")?.includes("text/html")) return null;
  return read(bridge().readerFor(request.get("cookie"))).then(
    (data) => ({ json: JSON.stringify(data) }),
    () => null,
  );
}
