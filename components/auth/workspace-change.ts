import { toast } from "sonner";
import { client } from "../api/client";

let channel: BroadcastChannel | undefined;
const tabs = (): BroadcastChannel => (channel ??= new BroadcastChannel("docket workspace"));
const startAfresh = (): void => location.assign("/agents");

/** A browser has one workspace open, so every tab follows. One that stayed would write to a workspace it does not show. */
export function enterWorkspace(show = startAfresh): void {
  tabs().postMessage("changed");
  show();
}

export function openWorkspace(id: string, show?: () => void): void {
  client.workspaces.open.mutate({ id }).then(
    () => enterWorkspace(show),
    ({ message }: Error) => toast.error(message),
  );
}

/** Returns a function that stops following. */
export function followWorkspace(): () => void {
  tabs().addEventListener("message", startAfresh);
  return () => tabs().removeEventListener("message", startAfresh);
}
