const DEFAULT_PORT = 11434;

/** `OLLAMA_HOST` as a URL. Like Ollama's own client, it takes a bare host, a bare port, and "every interface". */
export function urlOfHost(host: string): string {
  const [, scheme, name = "", port, path = ""] =
    /^(\w+:\/\/)?(\[.*\]|::$|[^:/]*)(:\d+)?(\/.*)?$/.exec(host.replace(/^["']|["']$/g, "")) ?? [];
  if (!name && !port) return host;
  if (name === "ollama.com" && !scheme) return `https://${name}${port ?? ""}${path}`;
  const reachable = /^(0\.0\.0\.0|\[::\]|::|)$/.test(name) ? "127.0.0.1" : name;
  return `${scheme ?? "http://"}${reachable}${port ?? (scheme ? "" : `:${DEFAULT_PORT}`)}${path}`;
}

/** The address of one of Ollama's own endpoints, from the server's address or that of either of its APIs. */
export function ollamaUrl(baseUrl: URL, name: string): URL {
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/(\/v1|\/api(\/chat)?)?\/*$/, `/api/${name}`);
  return url;
}
