// A small model of how Seatbelt reads a profile, for tests on Linux. It checks our rules' logic, not Apple's syntax.
import { statSync } from "node:fs";

function parse(text) {
  const stack = [[]];
  for (const token of text.match(/#?"[^"]*"|[()]|[^\s()]+/g)) {
    if (token === "(") stack.push([]);
    else if (token === ")") stack.at(-2).push(stack.pop());
    else stack.at(-1).push(token.replace(/^#?"|"$/g, ""));
  }
  if (stack.length !== 1) throw new Error("the profile's parentheses are not balanced");
  return stack[0];
}

/** From the arguments of sandbox-exec, gives `allows(operation, target)`. A target is a path, an address or a name. */
export function seatbeltModel(args) {
  const defined = args.filter((_, index) => args[index - 1] === "-D");
  const parameters = new Map(defined.map((pair) => /^(\w+)=(.*)$/s.exec(pair).slice(1)));
  const rules = parse(args[args.indexOf("-p") + 1]).filter(([action]) => action !== "version");

  function matches([filter, ...rest], target, extension) {
    const inner = (each) => matches(each, target, extension);
    const value = rest[0][0] === "param" ? parameters.get(rest[0][1]) : rest[0];
    switch (filter) {
      case "require-all":
        return rest.every(inner);
      case "require-not":
        return !inner(value);
      case "subpath":
        return `${target}/`.startsWith(`${value}/`);
      case "regex":
        return new RegExp(value).test(target);
      case "sysctl-name-prefix":
        return target.startsWith(value);
      case "extension":
        return extension === value;
      case "vnode-type":
        return statSync(target, { throwIfNoEntry: false })?.isDirectory() === (value === "DIRECTORY");
      case "local":
      case "remote":
        return value === "ip" ? new RegExp(`^${rest[1].replaceAll("*", "[^/]+")}$`).test(target) : inner(rest[1]);
      default:
        return target === value;
    }
  }

  return (operation, target, extension) => {
    const covers = (name) => name === "default" || name === operation || operation.startsWith(name.split("*")[0]);
    const decisive = rules.findLast(([, ...parts]) => {
      const filters = parts.filter(Array.isArray);
      const applies = parts.some((part) => typeof part === "string" && covers(part));
      return applies && (filters.length === 0 || filters.some((filter) => matches(filter, target, extension)));
    });
    return decisive[0] === "allow";
  };
}
