// Pass rate against cost, as SVG.
import { type ScaleLinear, scaleLinear, scaleLog } from "d3-scale";
import stringWidth from "string-width";
import type { Choice, Findings } from "../../evaluation/statistics/findings.ts";
import { grouped } from "../format.ts";
import { type Content, type Markup, markup } from "../page/markup.ts";
import {
  COST_CASES,
  costText,
  hundredths,
  intervalText,
  leadingLadders,
  nameOf,
  rateText,
  recommendedOf,
} from "./choices.ts";
import { type Box, LABEL_HEIGHT, type Point, placeLabels } from "./place-labels.ts";

/** The page has no script, so it holds a drawing for each width, and its style shows one. */
const SIZES = [
  { name: "wide", width: 960, height: 380, ticks: 8 },
  { name: "narrow", width: 340, height: 320, ticks: 3 },
];
const EDGE = { top: 26, right: 18, bottom: 44, left: 44 };
/** Labels have a fixed-width font, so that their size is known here. */
const CHARACTER_WIDTH = 7;
/** Costs that differ by more times than this would crowd the left of an even scale. */
const MOST_EVEN_SPREAD = 10;

interface CostAxis {
  xOf(choice: Choice): number;
  ticks: { x: number; text: string }[];
  title: string;
}

function costAxis(choices: Choice[], area: Box, tickCount: number): CostAxis {
  const range = [area.x + 12, area.x + area.width];
  if (choices.some(({ costPerCaseUsd }) => costPerCaseUsd === null)) {
    const inOrder = scaleLinear([-0.5, choices.length - 0.5], range);
    return {
      xOf: (choice) => inOrder(choices.indexOf(choice)),
      ticks: [],
      title: "A price is unknown, so cost is not shown",
    };
  }
  const costOf = ({ costPerCaseUsd }: Choice) => (costPerCaseUsd ?? 0) * COST_CASES;
  const [least, most] = [Math.min(...choices.map(costOf)), Math.max(...choices.map(costOf))];
  const isLog = least > 0 && most / least > MOST_EVEN_SPREAD;
  const scale = isLog ? scaleLog([least / 1.3, most * 1.3], range) : scaleLinear([0, most * 1.1 || 1], range);
  const format = scale.tickFormat(tickCount, isLog ? "$,~r" : "$,f");
  return {
    xOf: (choice) => scale(costOf(choice)),
    ticks: scale.ticks(tickCount).flatMap((usd) => (format(usd) ? [{ x: scale(usd), text: format(usd) }] : [])),
    title: `Cost of ${grouped(COST_CASES)} cases${isLog ? " (log scale)" : ""}`,
  };
}

/** A faint ladder has no label. The earlier a kind is here, the surer its points are of a place for theirs. */
const KINDS = ["recommended", "variant", "ladder", "faint"] as const;

function kindOf(findings: Findings, choice: Choice): (typeof KINDS)[number] {
  if (choice === recommendedOf(findings)) return "recommended";
  if (!findings.ladders.includes(choice)) return "variant";
  return leadingLadders(findings).includes(choice) ? "ladder" : "faint";
}

const tenth = (number: number): number => Math.round(number * 10) / 10;

interface Mark extends Point {
  choice: Choice;
  kind: (typeof KINDS)[number];
  label: string;
}

function axes(area: Box, across: CostAxis, up: ScaleLinear<number, number>): Markup {
  const bottom = area.y + area.height;
  const rates = up.ticks(5).map((share) => {
    const y = tenth(up(share));
    return markup`<path class="grid" d="M${area.x} ${y}h${area.width}"/>
<text class="tick" x="${area.x - 8}" y="${y}" text-anchor="end">${hundredths(share)}%</text>`;
  });
  const costs = across.ticks.map(
    ({ x, text }) => markup`<path class="grid" d="M${tenth(x)} ${bottom}v5"/>
<text class="tick" x="${tenth(x)}" y="${bottom + 15}" text-anchor="middle">${text}</text>`,
  );
  return markup`<text class="tick" x="0" y="7">Pass rate</text>${rates}${costs}
<text class="tick" x="${area.x + area.width / 2}" y="${bottom + 36}" text-anchor="middle">${across.title}</text>`;
}

function intervalBar({ choice, kind, x }: Mark, up: ScaleLinear<number, number>): Markup {
  const [low, high] = choice.interval.map((share) => tenth(up(share)));
  return markup`<path class="interval ${kind}" d="M${x} ${low}V${high}m-3 0h6M${x} ${low}m-3 0h6"/>`;
}

function dot({ choice, kind, label, x, y }: Mark): Markup {
  const about = `${label}: ${rateText(choice.rate ?? 0)} (${intervalText(choice)}), ${costText(choice)}`;
  return markup`<circle class="dot ${kind}" cx="${x}" cy="${y}" r="5"><title>${about}</title></circle>`;
}

/** A label that is not level with its point has a line to it. */
function labelIn(box: Box, { kind, label, x, y }: Mark): Markup {
  const [edge, anchor] = box.x > x ? [tenth(box.x), "start"] : [tenth(box.x + box.width), "end"];
  const middle = tenth(box.y + box.height / 2);
  return markup`<rect class="backing" x="${tenth(box.x)}" y="${tenth(box.y)}" width="${box.width}" height="${box.height}"/>
${middle !== y && markup`<path class="leader" d="M${x} ${y}L${edge} ${middle}"/>`}
<text class="label ${kind}" x="${edge}" y="${middle}" text-anchor="${anchor}">${label}</text>`;
}

function drawing(
  findings: Findings,
  choices: Choice[],
  { name, width, height, ticks }: (typeof SIZES)[number],
): Markup {
  const area = {
    x: EDGE.left,
    y: EDGE.top,
    width: width - EDGE.left - EDGE.right,
    height: height - EDGE.top - EDGE.bottom,
  };
  const across = costAxis(choices, area, ticks);
  const ends = choices.flatMap(({ interval }) => interval);
  const up = scaleLinear([Math.min(...ends), Math.max(...ends)], [area.y + area.height, area.y]).nice(5);
  const marks = choices
    .map((choice): Mark => {
      const [kind, label] = [kindOf(findings, choice), nameOf(findings, choice)];
      const labelWidth = kind === "faint" ? undefined : stringWidth(label) * CHARACTER_WIDTH;
      return { choice, kind, label, labelWidth, x: tenth(across.xOf(choice)), y: tenth(up(choice.rate ?? 0)) };
    })
    .sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
  const headroom = LABEL_HEIGHT / 2;
  const room = { x: area.x, y: area.y - headroom, width: width - area.x, height: area.height + headroom };
  const labels = placeLabels(marks, room).map((box, index) => box && labelIn(box, marks[index] as Mark));
  return markup`<svg class="plot ${name}" viewBox="0 0 ${width} ${height}" role="img" aria-label="Pass rate against cost. The table below has the same figures.">
${axes(area, across, up)}${marks.map((mark) => intervalBar(mark, up))}${labels}${marks.toReversed().map(dot)}
</svg>`;
}

/** Nothing if no case was scored. */
export function plot(findings: Findings): Content {
  const choices = [...findings.variants, ...findings.ladders].filter(({ rate }) => rate !== null);
  if (choices.length === 0) return false;
  const key = (kind: string, meaning: string) => markup`<span><i class="${kind}"></i>${meaning}</span>`;
  return markup`${SIZES.map((size) => drawing(findings, choices, size))}
<p class="key under">${[
    key("variant", "Run"),
    findings.ladders.length > 0 && key("ladder", "Worked out"),
    recommendedOf(findings) && key("recommended", "Recommended"),
  ]}<span>Bars are 95% intervals. Variants are compared case by case, so two can differ although their bars overlap. The table also has the points that are not named.</span></p>`;
}
