// No status or code is common to the servers that say a prompt doesn't fit, so their sentences are read by their parts.

const CODES =
  /context_(length|window)_exceeded|exceed_context_size_error|ContextWindowExceeded|request[_ ]too[_ ]large/i;

/** vLLM works out the room for the answer from the prompt, and refuses the result. */
const NO_ROOM_LEFT = /max_tokens must be at least 1, got -\d/;

const WINDOW =
  /context[ _-]?(length|window|size|limit)|max(imum)?[ _](allowed )?(model|seq|sequence|prompt|input)[ _](len|tokens)|\bn_ctx\b/i;
const PASSED = /exceed|too (long|large|many)|(longer|greater|larger|more) than|overflow|\b(only|but|however|full)\b/i;

const TOO_LONG = [
  /\b(prompt|input|messages?|conversation|context)( is| was| are| length is)? too (long|large|big)/i,
  /maximum (context|prompt) length is|context (the )?overflow|(exceeds?|no room.{0,20} in) the context\b/i,
  /reduce the length of (the |your )?(messages|prompt|input)|range of input length should be/i,
  /(content|output)'?: string too long/i,
  /(prompt|上下文|输入).{0,6}(超长|过长|超过|超出)|超[出过].{0,6}上下文/i,
];

/** A limit on the tokens of a minute or a day is put in the same words. */
const TOO_MANY_TOKENS = [
  /too many (input |prompt )?tokens|tokens?[ _]limit[ _]exceeded|exceed(s|ed)? (the )?(model'?s? )?token limit/i,
  /\b(prompt|inputs?|total|messages?)\b.{0,30}(tokens?|length).{0,80}(exceed|must be (<|less)|(longer|greater) than)/i,
  /\b(prompt|inputs?|messages?)\b.{0,20}(exceed|must have less than).{0,40}(tokens|length)/i,
];

const RATE =
  /rate.?limit|per[ -](sec|min|hour|day|month)|\bTP[MHD]\b|throttl|quota|please wait|(again|retry) (in|after) /i;
const OUTPUT_LIMIT = /max[_ ](completion_|output_|new_)?tokens|(output|completion) tokens?/i;
const PROMPT = /\b(prompt|messages?|total)\b|\binputs?\b(?! (validation|should))|input_tokens/i;

/** Whether an error says that the prompt is too large for the model, so that a shorter one could pass. */
export function saysOverflow(words: string, status: number | undefined): boolean {
  if (CODES.test(words) || NO_ROOM_LEFT.test(words)) return true;
  if (status === 401 || status === 402 || RATE.test(words)) return false;
  const onlyAboutOutput = OUTPUT_LIMIT.test(words) && !PROMPT.test(words);
  if (onlyAboutOutput) return false;
  if (WINDOW.test(words) && PASSED.test(words)) return true;
  if (TOO_LONG.some((pattern) => pattern.test(words))) return true;
  return status !== 429 && TOO_MANY_TOKENS.some((pattern) => pattern.test(words));
}
