// One palette for every view and both themes. explorer/views/palette.py has the same colours and letters.

// Okabe and Ito's colour-blind-safe set, then five more after Paul Tol's. Past these, the letters tell classes apart.
const FIRST = "#0072b2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #f0e442 #6f5bc7 #999933 #aa4499 #7fd0bd #a03a52".split(" ");
export const [GREY, GROUND, LIFTED] = [-1, -2, -3];
const OF_NO_CLASS = { [GREY]: "#98a1ad", [GROUND]: "#927a62", [LIFTED]: "#9552ea" };
const GOLDEN_ANGLE = 137.508;

export function channels(hex) {
  return [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
}

function hex(values) {
  return `#${values.map((value) => Math.round(value).toString(16).padStart(2, "0")).join("")}`;
}

const FIRST_CHANNELS = FIRST.map(channels);

export function classChannels(index) {
  if (index < FIRST.length) return FIRST_CHANNELS[index] ?? channels(OF_NO_CLASS[index] ?? OF_NO_CLASS[GREY]);
  const hue = (index * GOLDEN_ANGLE) % 360;
  const light = [0.42, 0.58, 0.72][index % 3];
  const reach = 0.55 * Math.min(light, 1 - light);
  return [0, 8, 4].map((shift) => {
    const turn = (shift + hue / 30) % 12;
    return 255 * (light - reach * Math.max(-1, Math.min(turn - 3, 9 - turn, 1)));
  });
}

/** The colour of a class, from 0. GREY, GROUND and LIFTED have colours that no class has. */
export function classColour(index) {
  return FIRST[index] ?? hex(classChannels(index));
}

/** The name of a class, from 0: A, B, …, Z, AA, AB, … */
export function letter(index) {
  return (index >= 26 ? letter(Math.floor(index / 26) - 1) : "") + String.fromCharCode(65 + (index % 26));
}

/** A node of no class is paler than other grey marks. */
export function nodeColour(index, theme) {
  return index === GREY ? theme.blank : classColour(index);
}

export function mixChannels(from, to, share) {
  return from.map((value, at) => value + (to[at] - value) * share);
}

export function mix(from, to, share) {
  return hex(mixChannels(channels(from), channels(to), share));
}

export function textOn(colour) {
  const [red, green, blue] = channels(colour);
  return 0.299 * red + 0.587 * green + 0.114 * blue > 140 ? "#14181f" : "#ffffff";
}

export function themeOf(ink = "#1c2330", paper = "#ffffff") {
  const tint = (share) => mix(paper, ink, share);
  return { ink, paper, soft: tint(0.68), edge: tint(0.4), blank: tint(0.16), grid: tint(0.1), glow: mix(paper, "#ffc933", 0.6) };
}

export function readTheme(root) {
  const style = getComputedStyle(root);
  const read = (name) => style.getPropertyValue(name).trim() || undefined;
  return themeOf(read("--st-text-color"), read("--st-background-color"));
}

export const FONT = '"Source Sans", "Source Sans Pro", system-ui, sans-serif';
