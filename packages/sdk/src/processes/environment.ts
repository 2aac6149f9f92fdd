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
/** Where a program finds its own settings and logins, on Windows too. */
const SETTINGS = /^(XDG_\w+|APPDATA|LOCALAPPDATA|PATH|PATHEXT|SYSTEMROOT|TEMP|USERPROFILE)$/i;

/**
 * The part of the environment that a child process gets. Only a `trusted` one, which no model wrote, is told
 * where its settings are, and gets a proxy's address that holds a password.
 */
export function allowedEnvironment(env: Env, { trusted = false } = {}): Env {
  const allowed = ([name, value]: [string, string | undefined]) =>
    PROXY.test(name)
      ? trusted || !value?.includes("@")
      : ALLOWED.has(name) || LOCALE.test(name) || (trusted && SETTINGS.test(name));
  return Object.fromEntries(Object.entries(env).filter(allowed));
}
