import { refuse } from "../../diagnostics/diagnostic.ts";
import type { Env } from "../../spec/secrets.ts";

const PASSWORD_VARIABLE = "WAVEWORK_QUEUE_PASSWORD";

export interface QueueAddress {
  /** With no password: safe to store and to print. */
  shown: string;
  password?: string;
  server: { host: string; port: number; db: number; username?: string; tls?: { servername?: string } };
}

export const PASSWORD_FIX = `put the password in ${PASSWORD_VARIABLE}, or in --queue redis://:PASSWORD@HOST`;

/** Parses --queue. No error quotes the text, which may hold a password. */
export function queueAddress(text: string, env: Env): QueueAddress {
  const refuseAddress = (): never =>
    refuse(
      "--queue is not a Redis address",
      `write it as redis://HOST:6379, or rediss:// for TLS, with any password in ${PASSWORD_VARIABLE}`,
    );
  if (!URL.canParse(text)) refuseAddress();
  const url = new URL(text);
  const pathIsDatabase = /^\/?\d*$/.test(url.pathname + url.search + url.hash);
  if (!/^rediss?:$/.test(url.protocol) || !url.hostname || !pathIsDatabase) refuseAddress();
  const decoded = (part: string) => {
    try {
      return decodeURIComponent(part) || undefined;
    } catch {
      return refuseAddress();
    }
  };
  const password = decoded(url.password) ?? (env[PASSWORD_VARIABLE] || undefined);
  url.password = "";
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const isIpAddress = /:|^[\d.]+$/.test(host);
  const servername = isIpAddress ? undefined : host;
  const tls = url.protocol === "rediss:" ? { servername } : undefined;
  const port = Number(url.port || 6379);
  const db = Number(url.pathname.slice(1));
  return { shown: url.href, password, server: { host, port, db, username: decoded(url.username), tls } };
}
