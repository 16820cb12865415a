import dynamic from "next/dynamic";
import { lazy, Suspense, useEffect, type ComponentType, type ReactNode } from "react";
import { outlastOutage, serverAway } from "../api/outage";
import { useStore } from "./store";

/** A script that cannot be had would take the whole page down, so it is asked for again when the server is back. */
export function patiently<Loaded>(load: () => Promise<Loaded>): Promise<Loaded> {
  return load().catch(async (error: unknown) => {
    if (await outlastOutage()) return patiently(load);
    throw error;
  });
}

/** A component whose script loads when it is first shown. */
export function onDemand<Props>(
  load: () => Promise<ComponentType<Props>>,
  loading?: () => ReactNode,
): ComponentType<Props> {
  return dynamic(() => patiently(load), { ssr: false, loading });
}

function CloseInOutage({ onClose }: { onClose(): void }): null {
  const isAway = useStore(serverAway);
  useEffect(() => void (isAway && onClose()), [isAway, onClose]);
  return null;
}

/** A dialog does not wait for the server, since it would open much later over something else. */
export function dialogOnDemand<Props extends { onClose(): void }>(
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> {
  const Dialog = lazy(async () => ({ default: await patiently(load) }));
  return function DialogOnDemand(props) {
    return (
      <Suspense fallback={<CloseInOutage onClose={props.onClose} />}>
        <Dialog {...props} />
      </Suspense>
    );
  };
}
