/** Text that would act if a log, an output file or a summary took it for more than text. */
export const HOSTILE = [
  "::error::forged",
  " \t::add-mask::forged",
  "before\r::warning::forged",
  "\u0085\u00a0\u2028::notice::forged",
  "in a line ##[error]forged ###[group]forged",
  "::stop-commands::forged",
  "EOF",
  "status=forged",
  "</pre></code></table>",
  "",
  "```",
  "<img src=x onerror=alert(1)> ![x](https://example.invalid/x) @octocat 100%0A",
].join("\n");
