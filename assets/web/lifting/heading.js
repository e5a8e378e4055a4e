// Over the ground and the lifted graph: the name and the counts, or the recipes of a round of colour passing.
import { classColour, letter, textOn } from "../palette.js";
import { box, textWidth } from "../shapes.js";

const ROLES = "₁₂₃₄₅₆₇₈₉";

function chip(x, y, r, index, isFactor) {
  const [fill, text] = [classColour(index), letter(index)];
  const body = isFactor ? box(x - r * 0.9, y - r * 0.9, r * 1.8, r * 1.8) : { x, y, r };
  return [{ ...body, fill }, { x, y, text, size: (r * 1.15) / Math.sqrt(text.length), bold: true, fill: textOn(fill) }];
}

/** A number for a role, where the recipes have one colour in several. */
function roleMarks(recipes) {
  const heard = recipes.flatMap((recipe) => recipe.heard);
  return (colour, role) => {
    const roles = [...new Set(heard.filter(([other]) => other === colour).map(([, each]) => each))].sort((a, b) => a - b);
    return roles.length > 1 ? (ROLES[roles.indexOf(role)] ?? "₊") : "";
  };
}

/** A line for each recipe, such as "A hears C + 4 × D → A", as words and chips. */
function lines(recipes) {
  const mark = roleMarks(recipes);
  return recipes.map(({ before, heard, after, is_factor: isFactor }) => [
    [before, isFactor],
    heard.length ? "hears" : "hears nothing",
    ...heard.flatMap(([colour, role, times], at) => [at ? "+" : "", times > 1 ? `${times} ×` : "", [colour, !isFactor], mark(colour, role)]),
    "→",
    [after, isFactor],
  ].filter(Boolean));
}

function recipeShapes(recipes, { left, top, right, bottom }, theme) {
  const width = (part) => (typeof part === "string" ? textWidth(part, 1.1) : 2) + 0.45; // in radii
  const all = lines(recipes);
  const widest = Math.max(...all.map((parts) => parts.reduce((sum, part) => sum + width(part), 0)));
  const r = Math.min((bottom - top) / 24, (right - left - 24) / widest, (bottom - top - 50) / (2.8 * all.length));
  return all.flatMap((parts, row) => {
    const y = (top + 30 + bottom) / 2 + (row - (all.length - 1) / 2) * 2.8 * r;
    let edge = (left + right - widest * r) / 2;
    return parts.flatMap((part, at) => {
      if (at === parts.length - 2) edge = (left + right + widest * r) / 2 - (width(part) + width(parts.at(-1))) * r;
      const x = edge + (width(part) * r) / 2;
      edge += width(part) * r;
      return typeof part === "string" ? [{ x, y, text: part, size: r * 1.1, fill: theme.soft }] : chip(x, y, r, ...part);
    });
  });
}

/** The rounds are followed by a step that shows a copy of the ground graph, and then by the fold. */
function words({ rounds, title, counts }, step) {
  if (rounds?.[step]) return ["Colour passing", rounds[step].length ? "the colours that split" : "every node has its first colour"];
  return rounds?.[step - 1] ? ["A copy", "about to fold"] : [title, counts];
}

export default function heading({ data, step, bounds, theme }) {
  const size = Math.max(13, Math.min(19, (bounds.bottom - bounds.top) / 26));
  const recipes = data.rounds?.[step];
  const [title, counts] = words(data, step);
  const at = { x: bounds.left + 9, y: bounds.top + size, align: "left", halo: theme.paper };
  const beside = at.x + textWidth(title, size * 1.1) + 8;
  return [
    { ...at, text: title, size: size * 1.1, bold: true, fill: title === data.title ? classColour(data.colour) : theme.ink },
    { ...at, x: beside, text: counts, size: Math.min(size, (bounds.right - beside) / textWidth(counts, 1)), fill: theme.soft },
    ...(recipes?.length ? recipeShapes(recipes, bounds, theme) : []),
  ];
}
