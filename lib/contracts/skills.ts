import { z } from "zod";
import { contract, counter, download, id, label, pageOf, paging, principalRef, timestamp } from "./contract";
import { packedFile, type Diagnostic } from "./project";

const skillOrigins = ["upload", "project", "git"] as const;

const skill = z.object({
  id,
  type: z.literal("skill"),
  name: z.string(),
  display_name: z.string(),
  description: z.string(),
  latest_version_id: id,
  source: z.object({ type: z.literal("custom") }),
  origin: z.enum(skillOrigins),
  agent_id: id.nullable().describe("The agent with whose project it came."),
  skill_source_id: id.nullable(),
  awaits_approval: z.boolean().describe("Its latest version is an upload that no reviewer has approved."),
  created_at: timestamp,
  updated_at: timestamp,
});
export type LibrarySkill = z.output<typeof skill>;

const skillVersion = z.object({
  id,
  type: z.literal("skill_version"),
  skill_id: id,
  number: counter,
  name: z.string(),
  description: z.string(),
  digest: z.string(),
  author: principalRef,
  approved_at: timestamp.nullable().describe("When a reviewer approved it, or a sync found it merged."),
  approved_by: principalRef.nullable(),
  commit: z.string().nullable(),
  warnings: z.array(z.custom<Diagnostic>()),
  created_at: timestamp,
});
export type SkillVersion = z.output<typeof skillVersion>;

const files = z
  .array(packedFile)
  .min(1, "needs a SKILL.md")
  .describe("One folder that holds SKILL.md, or a .zip of it. Also taken as multipart `files[]` parts.");
const oneVersion = z.strictObject({ id, version: id.describe("A version's id, or `latest`.") });

export const skillContracts = {
  create: contract({
    name: "skills.create",
    summary: "Upload a skill. Ordinary sessions get it once a reviewer has approved it",
    access: "agents:write",
    route: "POST /v1/skills",
    input: z.strictObject({ files, display_name: label(256).nullish() }),
    output: skill,
  }),
  list: contract({
    name: "skills.list",
    summary: "List skills, newest first",
    access: "agents:read",
    route: "GET /v1/skills",
    input: z.strictObject({ ...paging, source: label(64).optional(), name: label(256).optional() }),
    output: pageOf(skill),
  }),
  get: contract({
    name: "skills.get",
    summary: "Read a skill",
    access: "agents:read",
    route: "GET /v1/skills/{id}",
    input: z.strictObject({ id }),
    output: skill,
  }),
  delete: contract({
    name: "skills.delete",
    summary: "Delete an uploaded skill that no agent uses. Earlier agent versions keep their copy",
    access: "agents:write",
    route: "DELETE /v1/skills/{id}",
    input: z.strictObject({ id }),
    output: z.object({ id, skill_id: id, type: z.literal("skill_deleted") }),
  }),
  createVersion: contract({
    name: "skills.createVersion",
    summary: "Upload the next version of an uploaded skill",
    access: "agents:write",
    route: "POST /v1/skills/{id}/versions",
    input: z.strictObject({ id, files }),
    output: skillVersion,
  }),
  versions: contract({
    name: "skills.versions",
    summary: "List a skill’s versions, newest first",
    access: "agents:read",
    route: "GET /v1/skills/{id}/versions",
    input: z.strictObject({ id, ...paging }),
    output: pageOf(skillVersion),
  }),
  version: contract({
    name: "skills.version",
    summary: "Read a skill version, with the paths of its files",
    access: "agents:read",
    route: "GET /v1/skills/{id}/versions/{version}",
    input: oneVersion,
    output: skillVersion.extend({ files: z.array(z.string()) }),
  }),
  file: contract({
    name: "skills.file",
    summary: "Read one file of a skill version",
    access: "agents:read",
    route: "GET /v1/skills/{id}/versions/{version}/file",
    input: oneVersion.extend({ path: label(1024) }),
    output: packedFile,
  }),
  download: contract({
    name: "skills.download",
    summary: "Download a skill version as a .zip",
    access: "agents:read",
    route: "GET /v1/skills/{id}/versions/{version}/content",
    input: oneVersion,
    output: download,
  }),
  deleteVersion: contract({
    name: "skills.deleteVersion",
    summary: "Delete an uploaded version that no agent uses",
    access: "agents:write",
    route: "DELETE /v1/skills/{id}/versions/{version}",
    input: oneVersion,
    output: z.object({ id, skill_version_id: id, type: z.literal("skill_version_deleted") }),
  }),
  approve: contract({
    name: "skills.approve",
    summary: "Approve an uploaded version. Only a signed-in reviewer can",
    access: "proposals:decide",
    input: z.strictObject({
      id,
      version: id.refine((value) => value !== "latest", "must be the id of the version that you read"),
    }),
    output: skillVersion,
  }),
};
