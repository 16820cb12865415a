import path from "node:path";
import { DocketError, notFound } from "@/lib/errors";
import type { Context } from "../../access/operation";
import { findConnection, secretOf } from "../../connections/connections";
import { sha256 } from "../../platform/crypto";
import type { SkillSource } from "../../platform/database/generated/client";
import { callRemote, reviewUrlOf, type Remote } from "./remote";
import { Repository } from "./repository";

/** A SkillSource's repository as it is now. */
export interface OpenSource {
  source: SkillSource;
  repository: Repository;
  defaultBranch: string;
  tip: string;
  branches: Map<string, string>;
  /** Moves a branch forward. It is never forced. */
  publish(branch: string, commit: string): Promise<void>;
  reviewUrl(branch: string): string | null;
}

const localSourceId = (workspaceId: string): string => `sksrc_${sha256(workspaceId).slice(0, 32)}`;

/** Every workspace has a local source, whose row is made when it is first asked for. */
export async function ensureLocalSource({ db, actor: { workspaceId } }: Context): Promise<void> {
  const id = localSourceId(workspaceId);
  if (await db.skillSource.count({ where: { id } })) return;
  await db.skillSource.createMany({
    data: { id, workspaceId, name: "Docket’s repository", folder: "" },
    skipDuplicates: true,
  });
}

export async function findSource(context: Context, id: string): Promise<SkillSource> {
  await ensureLocalSource(context);
  const source = await context.db.skillSource.findFirst({
    where: { id, workspaceId: context.actor.workspaceId, removedAt: null },
  });
  if (!source) throw notFound("SkillSource", id);
  return source;
}

async function openLocal({ services }: Context, source: SkillSource): Promise<OpenSource> {
  const repository = await Repository.open(path.join(services.dataDir, "skills", `${source.id}.git`));
  const branches = await repository.branches();
  const publish = async (branch: string, commit: string): Promise<void> => {
    await repository.moveBranch(branch, commit, branches.get(branch));
    branches.set(branch, commit);
  };
  if (!branches.has("main")) {
    // An empty repository in place of one that had skills would sync as their removal.
    if (source.syncedCommit !== null)
      throw new DocketError(
        "conflict",
        `Docket’s repository is missing from skills/${source.id}.git in the data folder. Restore it from a backup.`,
      );
    const tree = await repository.git(["mktree"]);
    await publish(
      "main",
      await repository.commit({ tree, parents: [], author: "Docket", message: "Start the skill repository\n" }),
    );
  }
  return {
    source,
    repository,
    defaultBranch: "main",
    tip: branches.get("main")!,
    branches,
    publish,
    reviewUrl: () => null,
  };
}

/** The host alone says which branch is the default, so that no setting can make a proposal's branch count as merged. */
async function defaultBranchOf(repository: Repository, remote: Remote): Promise<string> {
  const usual = ["main", "master"];
  const listing = await callRemote(
    repository,
    remote,
    ["ls-remote", "--symref"],
    ["HEAD", ...usual.map((name) => `refs/heads/${name}`)],
  );
  const branch =
    /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(listing)?.[1] ??
    usual.find((name) => `${listing}\n`.includes(`\trefs/heads/${name}\n`));
  if (branch && !branch.startsWith("checkfu/")) return branch;
  throw new DocketError(
    "conflict",
    `The repository of \`${remote.name}\` has no default branch to merge into. Push a first commit to main.`,
  );
}

async function openRemote(context: Context, source: SkillSource, connectionId: string): Promise<OpenSource> {
  const connection = await findConnection(context, connectionId);
  const remote = { name: connection.name, url: connection.url!, secret: secretOf(context.services, connection) };
  const repository = await Repository.open(path.join(context.services.dataDir, ".git-cache", `${source.id}.git`));
  const defaultBranch = await defaultBranchOf(repository, remote);
  const refs = [defaultBranch, "checkfu/*"].map((name) => `+refs/heads/${name}:refs/heads/${name}`);
  await callRemote(repository, remote, ["fetch", "--quiet", "--prune", "--no-tags"], refs);
  const branches = await repository.branches();
  return {
    source,
    repository,
    defaultBranch,
    branches,
    tip: branches.get(defaultBranch)!,
    publish: async (branch, commit) =>
      void (await callRemote(repository, remote, ["push", "--quiet"], [`${commit}:refs/heads/${branch}`])),
    reviewUrl: (branch) => reviewUrlOf(remote.url, defaultBranch, branch),
  };
}

const turns = new Map<string, Promise<unknown>>();

/** Work on one source takes turns, outside any transaction. */
export async function withSource<Result>(
  context: Context,
  id: string,
  work: (open: OpenSource) => Promise<Result>,
): Promise<Result> {
  await findSource(context, id);
  const result = (turns.get(id) ?? Promise.resolve()).then(async () => {
    const source = await findSource(context, id);
    const { connectionId } = source;
    return work(await (connectionId === null ? openLocal(context, source) : openRemote(context, source, connectionId)));
  });
  turns.set(
    id,
    result.catch(() => {}),
  );
  return result;
}

/** One short transaction inside a long write. */
export const inTransaction = <Result>(context: Context, work: (context: Context) => Promise<Result>): Promise<Result> =>
  context.services.database.transaction((db) => work({ ...context, db }));
