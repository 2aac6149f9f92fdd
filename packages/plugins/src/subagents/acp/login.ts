import { type AuthMethod, RequestError } from "@agentclientprotocol/sdk";

const AUTH_REQUIRED = -32000;

export interface Login {
  /** The ways to log in that the agent offers. */
  offered: AuthMethod[];
  /** The id of the one that the spec chose, if it did. */
  chosen?: string;
  /** The names of the variables that the spec gives the agent. */
  variables: string[];
  authenticate(methodId: string): Promise<unknown>;
}

export const wantsLogin = (error: unknown): boolean => error instanceof RequestError && error.code === AUTH_REQUIRED;

/**
 * Does `work`, and again after a login if the agent asks for one. Unless the spec chose a method, an agent that doesn't
 * ask is left as it is, since a login can replace the one that its user has stored.
 */
export async function withLogin<T>(login: Login, work: () => Promise<T>): Promise<T> {
  if (login.chosen !== undefined) {
    await login.authenticate(login.chosen);
    return work();
  }
  try {
    return await work();
  } catch (error) {
    if (!wantsLogin(error)) throw error;
    await logInWithKey(login, error);
    return work();
  }
}

async function logInWithKey(login: Login, demand: unknown): Promise<void> {
  let firstRefusal: unknown;
  for (const { id } of keyMethods(login)) {
    try {
      await login.authenticate(id);
      return;
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      firstRefusal ??= error;
    }
  }
  throw firstRefusal ?? demand;
}

/**
 * Only its name tells a method that takes a key from one that opens a browser and waits for a person. One that is
 * named after a given variable, as `openai-api-key` is after `OPENAI_API_KEY`, comes first.
 */
function keyMethods({ offered, variables }: Login): AuthMethod[] {
  if (!variables.length) return [];
  const methods = callable(offered).filter(({ id, name }) => /api[\s_-]?key/i.test(`${id} ${name}`));
  const hasVariable = ({ id }: AuthMethod) => variables.includes(id.toUpperCase().replaceAll("-", "_"));
  return [...methods.filter(hasVariable), ...methods.filter((method) => !hasVariable(method))];
}

/** The protocol forbids passing a method that needs a terminal to `authenticate`. */
const callable = (methods: AuthMethod[]): AuthMethod[] =>
  methods.filter((method) => !("type" in method && method.type === "terminal"));

export const methodIds = (offered: AuthMethod[]): string[] => callable(offered).map(({ id }) => id);
