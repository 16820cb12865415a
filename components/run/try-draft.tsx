import { useMutation } from "@tanstack/react-query";
import { Columns2, RotateCcw } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import type { AgentChoice } from "@/lib/contracts/admission";
import type { Agent } from "@/lib/contracts/agents";
import type { Session } from "@/lib/contracts/sessions";
import { client } from "../api/client";
import { useSession } from "../session/use-session";
import { Button, buttonClass } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Pending } from "../ui/states";
import { Interrupt } from "./chat";
import { Composer } from "./composer";
import { Conversation } from "./conversation";
import { MissingProfile, useProfileRefusal } from "./missing-profile";
import { StateBadge } from "./state-badge";
import { useFollow } from "./use-follow";
import { messageEvent, useRun } from "./use-run";
import { Waiting } from "./waiting";

function LiveSide({ name, session }: { name: string; session: Session }): ReactNode {
  const router = useRouter();
  useFollow(session);
  const run = useRun(session.id).data;
  return (
    <>
      <div className="flex h-10 shrink-0 items-center gap-2 border-b pr-2 pl-4">
        <h3 className="font-medium">
          <Link href={`/sessions/${session.id}`} className="hover:underline">
            {name}
          </Link>
        </h3>
        <span className="flex flex-1">{run && <StateBadge session={session} run={run} />}</span>
        <Interrupt session={session} />
      </div>
      {run && <Waiting session={session} run={run} label={`${name}: what it waits for`} />}
      <Conversation
        label={name}
        session={session}
        onOpen={({ position }) => router.push(`/sessions/${session.id}?event=${position}`)}
      />
    </>
  );
}

function Side({ name, id }: { name: string; id: string }): ReactNode {
  const query = useSession(id);
  return (
    <div className="flex h-[52dvh] min-w-0 flex-col overflow-y-auto max-sm:h-72">
      {query.data ? <LiveSide name={name} session={query.data} /> : <Pending queries={[query]} />}
    </div>
  );
}

interface Pair {
  version: number;
  ids: [current: string, draft: string];
}

/** Both are admitted before either gets the message, so that a refusal of one leaves neither at work. */
async function admitPair({ id, version }: Agent, system: string): Promise<Pair> {
  const admit = async (agent: AgentChoice): Promise<string> => (await client.sessions.create.mutate({ agent })).id;
  const draft = await admit({ type: "agent_with_overrides", id, version, system });
  return { version, ids: [await admit({ type: "agent", id, version }), draft] };
}

/** The current version and an unsaved draft, as two sessions that get the same messages. */
export function TryDraft({ latest, text, onClose }: { latest: Agent; text: string; onClose(): void }): ReactNode {
  const refusal = useProfileRefusal(latest);
  const [pair, setPair] = useState<Pair>();
  const send = useMutation({
    async mutationFn(message: string) {
      // An agent in code takes one task for each run.
      const next = pair && latest.harness === "model" ? pair : await admitPair(latest, text);
      await Promise.all(next.ids.map((id) => client.events.send.mutate({ id, events: [messageEvent(message)] })));
      setPair(next);
    },
  });
  const version = pair?.version ?? latest.version;
  return (
    <Dialog
      wide
      title={`Try the draft beside v${version}`}
      description="Each message goes to two real sessions, which both call their tools. No version is saved."
      onClose={onClose}
    >
      {pair && (
        <div className="mb-2 grid min-h-0 overflow-y-auto border-y bg-panel max-sm:divide-y sm:grid-cols-2 sm:divide-x">
          <Side key={pair.ids[0]} name={`v${version}`} id={pair.ids[0]} />
          <Side key={pair.ids[1]} name="Your draft" id={pair.ids[1]} />
        </div>
      )}
      <div className="px-3 pb-2 empty:hidden">
        <MissingProfile refusal={refusal} />
      </div>
      <Composer
        label="Message to both"
        draftName={`try.${latest.id}`}
        blocked={refusal}
        submission={send}
        autoFocus
        onSend={(message, onSent) => send.mutate(message, { onSuccess: onSent })}
      >
        {pair && (
          <>
            <Button look="ghost" icon={RotateCcw} onClick={() => setPair(undefined)} className="mr-auto">
              Start again
            </Button>
            <Link href={`/sessions/compare?a=${pair.ids[0]}&b=${pair.ids[1]}`} className={buttonClass()}>
              <Columns2 />
              Compare
            </Link>
          </>
        )}
      </Composer>
    </Dialog>
  );
}
