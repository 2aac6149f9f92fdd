// Pass rate against cost, as SVG.
import { scaleLinear, scaleLog } from "d3-scale";
import stringWidth from "string-width";
import type { Choice, Findings } from "../../evaluation/statistics/findings.ts";
import { grouped } from "../format.ts";
import { type Content, type Markup, markup } from "../page/markup.ts";
import { COST_CASES, costText, hundredths, intervalText, nameOf, rateText, recommendedOf } from "./choices.ts";
import { type Box, LABEL_HEIGHT, placeLabels } from "./place-labels.ts";

/** The page has no script, so it holds a drawing for each width, and its style shows one. */
const SIZES = [
  { name: "wide", width: 960, height: 380, ticks: 8 },
  { name: "narrow", width: 340, height: 320, ticks: 3 },
];
const EDGE = { top: 26, right: 18, bottom: 44, left: 44 };
/** Labels have a fixed-width font, so that their size is known here. */
const CHARACTER_WIDTH = 7;
/** Costs that differ by more times than this would crowd the left of an even scale. */
const MOST_EVEN_SPREAD = 30;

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

function kindOf(findings: Findings, choice: Choice): string {
  const kind = findings.ladders.includes(choice) ? "ladder" : "variant";
  return choice === recommendedOf(findings) ? `${kind} recommended` : kind;
}

const tenth = (number: number): number => Math.round(number * 10) / 10;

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
  const bottom = area.y + area.height;
  const across = costAxis(choices, area, ticks);
  const ends = choices.flatMap(({ interval }) => interval);
  const up = scaleLinear([Math.min(...ends), Math.max(...ends)], [bottom, area.y]).nice(5);

  // The first to be placed is the surest of a label.
  const isRecommended = (choice: Choice) => Number(choice === recommendedOf(findings));
  const points = choices
    .toSorted((a, b) => isRecommended(b) - isRecommended(a))
    .map((choice) => {
      const label = nameOf(findings, choice);
      const [x, y] = [tenth(across.xOf(choice)), tenth(up(choice.rate ?? 0))];
      const [low, high] = [tenth(up(choice.interval[0])), tenth(up(choice.interval[1]))];
      const bar = { x: x - 4, y: high, width: 8, height: low - high };
      return { choice, label, x, y, low, high, bar, width: stringWidth(label) * CHARACTER_WIDTH };
    });
  const room = {
    x: area.x,
    y: area.y - LABEL_HEIGHT / 2,
    width: width - area.x,
    height: area.height + LABEL_HEIGHT / 2,
  };
  const bars = points.map(({ bar }) => bar);
  const places = placeLabels(points, room, bars);

  const grid = up.ticks(5).map((share) => {
    const y = tenth(up(share));
    return markup`<path class="grid" d="M${area.x} ${y}h${area.width}"/><text class="tick" x="${area.x - 8}" y="${y}" text-anchor="end">${hundredths(share)}%</text>`;
  });
  const costs = across.ticks.map(
    ({ x, text }) =>
      markup`<path class="grid" d="M${tenth(x)} ${bottom}v5"/><text class="tick" x="${tenth(x)}" y="${bottom + 15}" text-anchor="middle">${text}</text>`,
  );
  const intervals = points.map(
    ({ choice, x, low, high }) =>
      markup`<path class="interval ${kindOf(findings, choice)}" d="M${x} ${low}V${high}m-3 0h6M${x - 3} ${low}h6"/>`,
  );
  const dots = points.toReversed().map(({ choice, label, x, y }) => {
    const about = `${label}: ${rateText(choice.rate ?? 0)} (${intervalText(choice)}), ${costText(choice)}`;
    return markup`<circle class="dot ${kindOf(findings, choice)}" cx="${x}" cy="${y}" r="5"><title>${about}</title></circle>`;
  });
  const labels = points.map(({ choice, label, x }, index) => {
    const box = places[index];
    if (!box) return false;
    const [edge, anchor] = box.x > x ? [box.x, "start"] : [box.x + box.width, "end"];
    return markup`<text class="label ${kindOf(findings, choice)}" x="${tenth(edge)}" y="${tenth(box.y + box.height / 2)}" text-anchor="${anchor}">${label}</text>`;
  });
  return markup`<svg class="plot ${name}" viewBox="0 0 ${width} ${height}" role="img" aria-label="Pass rate against cost. The table below has the same figures.">
<text class="tick" x="0" y="7">Pass rate</text>${grid}${costs}
<text class="tick" x="${area.x + area.width / 2}" y="${height - 8}" text-anchor="middle">${across.title}</text>
${intervals}${dots}${labels}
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
  ]}<span>Bars are 95% intervals. Variants are compared case by case, so two can differ although their bars overlap.</span></p>`;
}
