// Any text as LaTeX that pdflatex compiles with no package.
const table = (characters, commands) => Object.fromEntries(commands.split(" ").map((command, at) => [[...characters][at], command]));
const wrapped = (entries, wrap) => Object.fromEntries(Object.entries(entries).map(([character, command]) => [character, wrap(command)]));

const MATHEMATICS = {
  ...table("αβγδεζηθικλμνξπρςστυφχψω", "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho varsigma sigma tau upsilon varphi chi psi omega"),
  ...table("ΓΔΘΛΞΠΣΥΦΨΩµϕϵ", "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega mu phi epsilon"),
  ...table("≤≥≠≈×·±→←↔∞∧∨¬∈∅ℓ", "le ge neq approx times cdot pm to gets leftrightarrow infty wedge vee neg in emptyset ell"),
};
const WORDS = {
  ...table("\\^~<>|`…–—", "textbackslash textasciicircum textasciitilde textless textgreater textbar textasciigrave dots textendash textemdash"),
  ...table("ßæÆœŒøØłŁı¼½¾°", "ss ae AE oe OE o O l L i textonequarter textonehalf textthreequarters textdegree"),
};
const SCRIPTS = "0 1 2 3 4 5 6 7 8 9 + -";
const WRITTEN = {
  ...wrapped(MATHEMATICS, (command) => `$\\${command}$`),
  ...wrapped(WORDS, (command) => `\\${command}{}`),
  ...wrapped(table("{}$&#%_", "{ } $ & # % _"), (character) => `\\${character}`),
  ...wrapped(table("₀₁₂₃₄₅₆₇₈₉₊₋", SCRIPTS), (digit) => `$_${digit}$`),
  ...wrapped(table("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", SCRIPTS), (digit) => `$^${digit}$`),
  ...table("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "A B E Z H I K M N O P T X o"),
  ...table("−′″-‘’“”", "$-$ $'$ $''$ -{} ` ' `` ''"),
};
const ACCENTS = table("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327", "` ' ^ ~ = u . \" r H v d c");

function written(character) {
  if (WRITTEN[character]) return WRITTEN[character];
  if (character < "\x7f") return character;
  const [base, ...marks] = character.normalize("NFD");
  if (/[a-z]/i.test(base) && marks.every((mark) => ACCENTS[mark])) return marks.reduce((inner, mark) => `\\${ACCENTS[mark]}{${inner}}`, base);
  // XeLaTeX and LuaLaTeX set the character itself. pdflatex has no font for it, and sets its number.
  return `\\ifdefined\\Umathcode ${character}\\else[U+${character.codePointAt(0).toString(16).toUpperCase()}]\\fi{}`;
}

export function toTex(text) {
  return [...text.normalize().replace(/[\s\0-\x1f\x7f]+/g, " ")].map(written).join("");
}
