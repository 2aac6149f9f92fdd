import type {
  Response,
  ResponseError,
  ResponseOutputItem,
  ResponseOutputMessage,
  ResponseStreamEvent,
} from "openai/resources/responses/responses";
export declare const message: (text: string, phase?: ResponseOutputMessage["phase"]) => ResponseOutputMessage;
export declare const refusal: (refusal: string) => ResponseOutputMessage;
export declare const reasoning: (encrypted_content: string | null) => ResponseOutputItem;
export declare const call: (call_id: string, name: string, input: object) => ResponseOutputItem;
/** A whole stream, which is incomplete if a reason is given. */
export declare function streamOf(
  output: ResponseOutputItem[],
  reason?: Response.IncompleteDetails["reason"],
): ResponseStreamEvent[];
export declare function failure(type: "error" | "response.failed", code: ResponseError["code"]): ResponseStreamEvent[];
