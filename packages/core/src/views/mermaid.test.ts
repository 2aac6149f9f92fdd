import { expect, test } from "vitest";
import { mermaid } from "./mermaid.ts";

test("keywords are no node ids, and labels hold no syntax", () => {
  const tasks = [
    { id: "end", specialist: '"]\n<b>`_x_`', needs: [], status: "done" },
    { id: "sub_graph", specialist: "agent", needs: ["end"] },
  ];
  expect(mermaid(tasks, [["end"], ["sub_graph"]]).split("\n")).toEqual([
    "flowchart LR",
    '  subgraph w1["Wave 1"]',
    '    t1["end<br/>#34;#93; #60;b#62;#96;#95;x#95;#96; · done"]:::done',
    "  end",
    '  subgraph w2["Wave 2"]',
    '    t2["sub_graph<br/>agent"]',
    "  end",
    "  t1 --> t2",
    expect.stringContaining("classDef done "),
  ]);
});
