// A model of how a GitHub runner reads a step's log and its output file.
const KNOWN = `stop-commands set-env set-output save-state add-mask add-path add-matcher remove-matcher debug warning
  error notice group endgroup echo`.split(/\s+/);

// .NET's TrimStart, and its comparison of text, which passes over invisible characters.
const SPACE = /^[\s\u0085]+/;
const INVISIBLE = /[\u00ad\u200b-\u200d\u2060\ufeff]/g;

const decoded = (text) => text.replace(/%(0D|0A|3A|2C|25)/g, decodeURIComponent);

function commandIn(raw, known) {
  const line = raw.replace(INVISIBLE, "");
  const forms = [/^::(.*?)::(.*)$/s.exec(line.replace(SPACE, "")), /##\[([^\]]*)\](.*)$/s.exec(line)];
  for (const [, head, data] of forms.filter(Boolean)) {
    const [name, rest = ""] = head.split(/ (.*)/s);
    const pairs = rest ? rest.split(",").map((pair) => pair.split(/=(.*)/s, 2).map(decoded)) : [];
    if (known.includes(name.toLowerCase())) return { name, ...Object.fromEntries(pairs), data: decoded(data) };
  }
}

/** The commands that a runner would obey in one stream. A fence that is left open counts as one. */
export function commandsIn(stream) {
  const obeyed = [];
  let stop = null;
  for (const line of stream.split(/\r\n|\r|\n/)) {
    const command = commandIn(line, stop ? [...KNOWN, stop.data] : KNOWN);
    if (stop) stop = command?.name === stop.data ? null : stop;
    else if (command?.name === "stop-commands") stop = command;
    else if (command) obeyed.push(command);
  }
  return stop ? [...obeyed, stop] : obeyed;
}

/** The values in a GITHUB_OUTPUT file. */
export function outputsIn(text) {
  const outputs = {};
  const lines = text.split("\n");
  while (lines.length) {
    const line = lines.shift();
    if (!line) continue;
    const [, name, sign, rest] = /^(.+?)(=|<<)(.*)$/s.exec(line) ?? [];
    const end = sign === "<<" ? lines.indexOf(rest) : 0;
    if (!name || end < 0) throw new Error(`a runner would refuse this output: ${line}`);
    outputs[name] =
      sign === "="
        ? rest
        : lines
            .splice(0, end + 1)
            .slice(0, -1)
            .join("\n");
  }
  return outputs;
}
