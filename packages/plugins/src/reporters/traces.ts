import type { Plugin } from "@wavework/sdk";
import type { Tracing } from "./otlp.ts";

/** Returns the plugin that sends OpenTelemetry traces, if the environment asks for traces. */
export function traces(env: Record<string, string | undefined>): Plugin | undefined {
  const base = env.OTEL_EXPORTER_OTLP_ENDPOINT?.trim().replace(/\/$/, "");
  const url = env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT?.trim() || (base && `${base}/v1/traces`);
  const wanted = /(^|,)\s*otlp\s*(,|$)/i.test(env.OTEL_TRACES_EXPORTER?.trim() || "otlp");
  if (!url || !wanted || env.OTEL_SDK_DISABLED?.toLowerCase() === "true") return undefined;

  let tracing: Promise<Tracing> | undefined;
  return {
    name: "wavework-traces",
    apiVersion: 1,
    async onEvent(event, run) {
      tracing ??= import("./otlp.ts").then(({ startTracing }) => startTracing(url, env));
      // An error in the set-up is reported once, by `close`.
      (await tracing.catch(() => undefined))?.record(event, run);
    },
    close: async () => (await tracing)?.flush(),
  };
}
