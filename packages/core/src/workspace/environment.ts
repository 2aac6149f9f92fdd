type Env = Record<string, string | undefined>;

/** The variables that say where a toolchain is installed. */
export const TOOLCHAIN_VARIABLES = `JAVA_HOME GOROOT GOPATH GOMODCACHE CARGO_HOME RUSTUP_HOME VIRTUAL_ENV CONDA_PREFIX
  PYENV_ROOT NVM_DIR VOLTA_HOME PNPM_HOME COREPACK_HOME ASDF_DATA_DIR GEM_HOME DOTNET_ROOT ANDROID_HOME
  SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS`.split(/\s+/);

const ALLOWED = new Set([
  ..."PATH HOME USER LOGNAME SHELL LANG LANGUAGE TZ TERM TMPDIR CI NO_COLOR".split(" "),
  ...TOOLCHAIN_VARIABLES,
]);
const LOCALE = /^LC_(ALL|CTYPE|COLLATE|MESSAGES|MONETARY|NUMERIC|TIME)$/;
const PROXY = /^(https?|no)_proxy$/i;

/** The part of the environment that every command gets. A proxy's address is in it unless it holds a password. */
export function allowedEnvironment(env: Env): Env {
  return Object.fromEntries(
    Object.entries(env).filter(
      ([name, value]) => ALLOWED.has(name) || LOCALE.test(name) || (PROXY.test(name) && !value?.includes("@")),
    ),
  );
}
