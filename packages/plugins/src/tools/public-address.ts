import ipaddr from "ipaddr.js";

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");
/** Azure's platform address lies in public space, but is served by each machine's own host. */
const HOST_SERVICES = new Set(["168.63.129.16"]);

/** Whether an IP address is an ordinary one on the internet. One that wraps an IPv4 address counts as that. */
export function isPublicAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const parsed = ipaddr.process(address);
  if (parsed.range() === "rfc6052") return isPublicAddress(parsed.toByteArray().slice(12).join("."));
  if (parsed.kind() === "ipv6" && !parsed.match(GLOBAL_IPV6)) return false;
  return parsed.range() === "unicast" && !HOST_SERVICES.has(parsed.toString());
}
