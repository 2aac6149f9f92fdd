import type { ProviderContext } from "@wavework/sdk";

const LOOPBACK = /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/;

/** The proxy that the environment names for `url`, read as curl reads it. A proxy cannot reach our loopback. */
export function proxyFor(url: URL, env: ProviderContext["env"]): URL | { failed: string } | undefined {
  const lower = `${url.protocol.slice(0, -1)}_proxy`;
  const variable = env[lower] ? lower : lower.toUpperCase();
  const value = env[variable]?.trim();
  if (!value || LOOPBACK.test(url.hostname)) return undefined;
  const exceptions = (env.no_proxy || env.NO_PROXY || "").toLowerCase().match(/[^\s,]+/g);
  if (exceptions?.some((entry) => covers(entry, url))) return undefined;
  const proxy = value.includes("://") ? value : `http://${value}`;
  if (/^https?:/i.test(proxy) && URL.canParse(proxy)) return new URL(proxy);
  return { failed: `${variable} is not an http or https URL. Write it as in http://proxy.example:3128, or unset it.` };
}

/** An entry of NO_PROXY is `*`, a range of addresses, or a host with its subdomains and perhaps a port. */
function covers(entry: string, url: URL): boolean {
  const host = url.hostname.replace(/^\[|\]$/g, "");
  if (entry === "*" || entry === host) return true;
  const [, network, bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  if (network) {
    const { BlockList, isIP } = process.getBuiltinModule("node:net");
    const version = isIP(network);
    if (!version || Number(bits) > (version === 4 ? 32 : 128)) return false;
    const family = version === 4 ? "ipv4" : "ipv6";
    const range = new BlockList();
    range.addSubnet(network, Number(bits), family);
    return range.check(host, family);
  }
  const domain = `.${entry.replace(/^\*?\./, "")}`;
  const port = url.port || (url.protocol === "https:" ? 443 : 80);
  return `.${url.hostname}`.endsWith(domain) || `.${url.hostname}:${port}`.endsWith(domain);
}
