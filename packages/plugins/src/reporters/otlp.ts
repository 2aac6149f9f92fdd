import { parseKeyPairsIntoRecord } from "@opentelemetry/core";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { BasicTracerProvider, BatchSpanProcessor, type SpanExporter } from "@opentelemetry/sdk-trace-base";
import type { RunEvent } from "@wavework/sdk";
import { runSpans } from "./run-spans.ts";

export interface Tracing {
  record(event: RunEvent, run: string): void;
  /** Sends what is left. Throws if any span was lost. */
  flush(): Promise<void>;
}

/** A collector that is down holds up the end of a run for no longer than this. */
const TIMEOUT_MS = 3000;
const QUEUED_SPANS = 50_000;

export function startTracing(url: string, env: Record<string, string | undefined>): Tracing {
  const setting = (name: string) => env[`OTEL_EXPORTER_OTLP_TRACES_${name}`] || env[`OTEL_EXPORTER_OTLP_${name}`];
  const protocol = setting("PROTOCOL")?.trim().toLowerCase() || "http/protobuf";
  if (!/^http\/(protobuf|json)$/.test(protocol)) {
    throw new Error(`no trace was sent: the protocol must be http/protobuf or http/json, not ${protocol}`);
  }
  if (!/^https?:\/\//.test(url)) throw new Error("no trace was sent: the endpoint must start with http:// or https://");
  const exporter = new (protocol === "http/json" ? JsonExporter : ProtobufExporter)({
    url,
    headers: {
      ...parseKeyPairsIntoRecord(env.OTEL_EXPORTER_OTLP_HEADERS),
      ...parseKeyPairsIntoRecord(env.OTEL_EXPORTER_OTLP_TRACES_HEADERS),
    },
    timeoutMillis: Number(setting("TIMEOUT")) || TIMEOUT_MS,
    concurrencyLimit: QUEUED_SPANS,
  });

  let lost: Error | undefined;
  const watched: SpanExporter = {
    export: (spans, done) =>
      exporter.export(spans, (result) => {
        if (result.code !== 0) lost = result.error ?? new Error("the collector rejected them");
        done(result);
      }),
    shutdown: () => exporter.shutdown(),
  };
  const provider = new BasicTracerProvider({
    resource: resourceFromAttributes({ "service.name": env.OTEL_SERVICE_NAME || "wavework" }).merge(
      detectResources({ detectors: [envDetector] }),
    ),
    spanProcessors: [new BatchSpanProcessor(watched, { maxQueueSize: QUEUED_SPANS })],
  });
  const tracer = provider.getTracer("wavework");
  const running = new Map<string, (event: RunEvent) => void>();

  return {
    record(event, run) {
      const record = running.get(run) ?? runSpans(tracer, run);
      running.set(run, record);
      record(event);
      if (event.type === "run_ended") running.delete(run);
    },
    async flush() {
      await provider.forceFlush().catch(() => {});
      await exporter.forceFlush();
      const reason = lost && (lost.message || (lost as NodeJS.ErrnoException).code);
      lost = undefined;
      if (reason) throw new Error(`traces did not reach ${new URL(url).origin}: ${reason}`);
    },
  };
}
