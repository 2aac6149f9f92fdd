import { cpSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { modelServer } from "./model-server.ts";
import { project, repository } from "./project.ts";

/** A copy of a workspace that an earlier release left, with a model server that answers with `answer`. */
export async function storedSample(name, answer, env = {}) {
  const server = await modelServer(answer);
  const p = project({}, { ...server.env, ...env });
  cpSync(join(repository, "test/fixtures", name), p.dir, { recursive: true });
  renameSync(p.path("stored"), p.path(".wavework"));
  const [kind] = readdirSync(p.path(".wavework"));
  const [id] = readdirSync(p.path(`.wavework/${kind}`));
  return { ...p, id, requests: server.requests };
}
