// Case is ignored on every system, since a name's other spellings are the same file on many.
const ENV_FILE = /^\.env(rc)?(\..*)?$/i;
const ENV_SAMPLE = /\.(example|sample|template|tmpl|tpl|dist|defaults|schema)(\.|$)/i;
const CONFIG_FILE = /^(wavework\.config\.|\.waveworkrc)/i;

export const isEnvFile = (name: string): boolean => ENV_FILE.test(name) && !ENV_SAMPLE.test(name);
export const isConfigFile = (name: string): boolean => CONFIG_FILE.test(name);
export const isManifest = (name: string): boolean => /^package\.json$/i.test(name);
export const isGit = (name: string): boolean => /^\.git$/i.test(name);
export const isRecords = (name: string): boolean => /^\.wavework$/i.test(name);

/** A package.json's `wavework` key as JSON, if it has one. For a broken file that mentions the key, returns the whole text. */
export function configKeyOf(manifest: string): string | undefined {
  try {
    return JSON.stringify(JSON.parse(manifest.replace(/^\ufeff/, "")).wavework);
  } catch {
    return /"wavework"\s*:\s*\{/.test(manifest) ? manifest : undefined;
  }
}
