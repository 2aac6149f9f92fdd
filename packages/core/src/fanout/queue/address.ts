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

/** No message quotes the text, which may hold a password. */
export function queueAddress(text: string, env: Env): QueueAddress {
  const bad = (): never =>
    refuse(
      "--queue is not a Redis address",
      `write it as redis://HOST:6379, or rediss:// for TLS, with any password in ${PASSWORD_VARIABLE}`,
    );
  if (!URL.canParse(text)) bad();
  const url = new URL(text);
  if (!/^rediss?:$/.test(url.protocol) || !url.hostname || !/^\/?\d*$/.test(url.pathname + url.search + url.hash))
    bad();
  const decoded = (part: string) => {
    try {
      return decodeURIComponent(part) || undefined;
    } catch {
      return bad();
    }
  };
  const password = decoded(url.password) ?? (env[PASSWORD_VARIABLE] || undefined);
  url.password = "";
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const tls = url.protocol === "rediss:" ? { servername: /:|^[\d.]+$/.test(host) ? undefined : host } : undefined;
  const [port, db] = [Number(url.port || 6379), Number(url.pathname.slice(1))];
  return { shown: url.href, password, server: { host, port, db, username: decoded(url.username), tls } };
}
