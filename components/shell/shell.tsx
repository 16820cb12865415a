"use client";

import { useQuery } from "@tanstack/react-query";
import { Keyboard, LogOut, Monitor, Moon, Sun } from "lucide-react";
import { useTheme } from "next-themes";
import { useRouter } from "next/navigation";
import { useEffect, useState, type ReactNode } from "react";
import type { Viewer } from "@/lib/contracts/access";
import { api, signInExpired } from "../api/client";
import { ViewerContext } from "../api/viewer";
import { signOut } from "../auth/credentials";
import { SignInAgain } from "../auth/sign-in-again";
import { ImportProgress } from "../imports/import-progress";
import { listenForShortcuts, useCommands } from "../ui/commands";
import type { MenuItem } from "../ui/menu";
import { useStore } from "../ui/store";
// Not loaded on demand: until it opened, keys meant for it would be typed into the page.
import { Palette } from "./palette";
import { places } from "./places";
import { ShortcutSheet } from "./shortcut-sheet";
import { Sidebar } from "./sidebar";
import { useOutage } from "./use-outage";

export function Shell({ viewer: initialData, children }: { viewer: Viewer; children: ReactNode }): ReactNode {
  // Asked again now and then, so that the buttons follow a change of role.
  const { data: viewer } = useQuery(api.me.get.queryOptions({}, { initialData, refetchInterval: 30_000 }));
  const [open, setOpen] = useState<"palette" | "shortcuts" | null>(null);
  const close = (): void => setOpen(null);
  const router = useRouter();
  const { setTheme } = useTheme();

  const personal: MenuItem[] = [
    { label: "Light theme", icon: Sun, run: () => setTheme("light") },
    { label: "Dark theme", icon: Moon, run: () => setTheme("dark") },
    { label: "System theme", icon: Monitor, run: () => setTheme("system") },
    { label: "Keyboard shortcuts", icon: Keyboard, keys: "?", run: () => setOpen("shortcuts") },
    { label: "Sign out", icon: LogOut, run: () => void signOut() },
  ];
  useCommands("Docket", [
    ...places.map(({ href, label, keys }) => ({
      label: `Go to ${label.toLowerCase()}`,
      keys,
      run: () => router.push(href),
    })),
    { label: "Go to the audit log", run: () => router.push("/settings/audit") },
    ...personal,
    { label: "Search and run commands", keys: "mod+k", run: () => setOpen("palette") },
  ]);
  useEffect(listenForShortcuts, []);
  useOutage();
  // Another tab signed in as someone else.
  useEffect(() => void (viewer.id !== initialData.id && location.reload()), [viewer.id, initialData.id]);

  return (
    <ViewerContext value={viewer}>
      <div className="flex h-dvh max-md:flex-col-reverse">
        <Sidebar menu={personal} onSearch={() => setOpen("palette")} />
        <main
          id="main"
          tabIndex={-1}
          className="relative flex min-h-0 min-w-0 flex-1 flex-col overflow-hidden bg-panel outline-none md:my-2 md:mr-2 md:rounded-lg md:border"
        >
          {children}
        </main>
      </div>
      <ImportProgress />
      {open === "palette" && <Palette onClose={close} />}
      {open === "shortcuts" && <ShortcutSheet onClose={close} />}
      {useStore(signInExpired) && <SignInAgain />}
    </ViewerContext>
  );
}
