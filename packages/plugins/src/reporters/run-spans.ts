import {
  type Attributes,
  ROOT_CONTEXT,
  type Span,
  SpanKind,
  SpanStatusCode,
  type Tracer,
  trace,
} from "@opentelemetry/api";
import type { ModelReply, RunEvent } from "@wavework/sdk";

type Where = { task?: string; item?: number };

/** The providers that the conventions spell in another way than a spec usually does. */
const WELL_KNOWN_NAMES = new Map([
  ["azure", "azure.ai.openai"],
  ["bedrock", "aws.bedrock"],
  ["gemini", "gcp.gemini"],
  ["mistral", "mistral_ai"],
  ["vertex", "gcp.vertex_ai"],
  ["xai", "x_ai"],
]);
const providerName = (provider: string) => WELL_KNOWN_NAMES.get(provider) ?? provider;

const unitOf = ({ task, item }: Where) => (item === undefined ? `${task}` : `${task}[${item}]`);
const conversationOf = (event: Where & { ask: string }) => `${unitOf(event)} ${event.ask}`;

/**
 * Turns one run's events into spans with the GenAI conventions' names. They carry names and numbers only: never a
 * prompt, a report, a command or a reason, any of which can quote a user's data.
 */
export function runSpans(tracer: Tracer, run: string): (event: RunEvent) => void {
  let root: Span | undefined;
  const specialists = new Map<string, string>();
  const attempts = new Map<string, Span>();
  const tools = new Map<string, Span>();
  /** The ids of the tool calls in each conversation's latest reply. */
  const callIds = new Map<string, string[] | undefined>();

  function start(operation: string, subject: string, at: number, where: Where, attributes: Attributes): Span {
    const outer = where.task?.slice(0, Math.max(where.task.lastIndexOf("/"), 0));
    const parent = attempts.get(unitOf(where)) ?? attempts.get(outer ?? "") ?? root;
    const options = {
      kind: operation === "chat" ? SpanKind.CLIENT : SpanKind.INTERNAL,
      startTime: new Date(at),
      attributes: {
        "gen_ai.operation.name": operation,
        "gen_ai.conversation.id": run,
        "wavework.task": where.task && unitOf(where),
        ...attributes,
      },
    };
    const context = parent ? trace.setSpan(ROOT_CONTEXT, parent) : ROOT_CONTEXT;
    return tracer.startSpan(`${operation} ${subject}`.trim(), options, context);
  }

  /** A resumed run's first event has no name. */
  function startRoot(first: RunEvent): Span {
    const name = first.type === "run_started" ? first.name : undefined;
    return start("invoke_workflow", name ?? "", first.at, {}, { "gen_ai.workflow.name": name });
  }

  function end(span: Span | undefined, at: number, error?: string | false) {
    if (error) span?.setAttribute("error.type", error).setStatus({ code: SpanStatusCode.ERROR });
    span?.end(new Date(at));
  }

  function endOpenSpan(open: Map<string, Span>, key: string, at: number, error?: string | false) {
    end(open.get(key), at, error);
    open.delete(key);
  }

  return (event) => {
    const { at } = event;
    root ??= startRoot(event);
    switch (event.type) {
      case "scheduled":
        for (const { id, specialist } of event.tasks) specialists.set(id, specialist);
        return;
      case "task_added":
        specialists.set(event.task.id, event.task.specialist);
        return;
      case "attempt_started": {
        endOpenSpan(attempts, unitOf(event), at, "unfinished");
        const agent = specialists.get(event.task) ?? event.task;
        const attributes = { "gen_ai.agent.name": agent, "gen_ai.agent.id": unitOf(event) };
        attempts.set(unitOf(event), start("invoke_agent", agent, at, event, attributes));
        return;
      }
      case "attempt_ended":
        return endOpenSpan(attempts, unitOf(event), at, event.failed !== undefined && "failed");
      case "call_ended": {
        const ids = event.reply.calls?.map(({ id }) => id);
        callIds.set(conversationOf(event), ids);
        return end(start("chat", event.model, at - event.ms, event, replyAttributes(event)), at);
      }
      case "call_failed":
        return end(
          start("chat", "", at, event, { "gen_ai.provider.name": providerName(event.provider) }),
          at,
          "failed",
        );
      case "tool_started": {
        const span = start("execute_tool", event.name, at, event, {
          "gen_ai.tool.name": event.name,
          "gen_ai.tool.call.id": callIds.get(conversationOf(event))?.[event.call],
        });
        tools.set(`${conversationOf(event)} ${event.call}`, span);
        return;
      }
      case "tool_ended":
        return endOpenSpan(tools, `${conversationOf(event)} ${event.call}`, at, event.error && "tool_error");
      case "checked":
        return end(start("check", "", at - event.ms, event, NOT_GEN_AI), at, !event.pass && "failed");
      case "run_ended":
        for (const span of [...tools.values(), ...attempts.values()]) end(span, at, "unfinished");
        return end(root.setAttribute("wavework.status", event.status), at, event.status === "failed" && "failed");
    }
  };
}

function replyAttributes(event: Extract<RunEvent, { type: "call_ended" }>): Attributes {
  const { usage } = event;
  return {
    "gen_ai.provider.name": providerName(event.provider),
    "gen_ai.request.model": event.model,
    "gen_ai.response.model": event.answeredBy,
    "gen_ai.response.finish_reasons": [finishReason(event.reply)],
    "gen_ai.usage.input_tokens": usage.input_tokens,
    "gen_ai.usage.output_tokens": usage.output_tokens,
    "gen_ai.usage.cache_read.input_tokens": usage.cached_tokens,
    "gen_ai.usage.cache_creation.input_tokens": usage.cache_write_tokens,
    "wavework.cost_usd": usage.cost_usd,
    "wavework.role": event.role,
  };
}

function finishReason({ stop, calls }: Pick<ModelReply, "stop" | "calls">): string {
  if (stop) return { cut_off: "length", refused: "content_filter" }[stop];
  return calls?.length ? "tool_calls" : "stop";
}

const NOT_GEN_AI = { "gen_ai.operation.name": undefined };
