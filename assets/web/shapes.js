// A picture is a list of shapes in pixels, which goes alike to a canvas, SVG, PNG and TikZ. A shape is one of
//   {points: [[x, y], …]}   {x, y, r}   {x, y, text, size, align?, bold?, halo?, upright?}   {x, y, w, h, image}
// with any of fill, stroke, width and dashed. A line with a fill, or that is `closed`, is a polygon.
import { escapeMarkup } from "./dom.js";
import { FONT, themeOf } from "./palette.js";
import { toTex } from "./tex.js";

const DASH = [7, 5];
const font = (shape) => `${shape.bold ? 600 : 400} ${shape.size}px ${FONT}`;
const ruler = document.createElement("canvas").getContext("2d");

export function textWidth(text, size) {
  ruler.font = font({ size: 16, bold: true });
  return (ruler.measureText(text).width * size) / 16;
}

export function box(x, y, w, h) {
  return { points: [[x, y], [x + w, y], [x + w, y + h], [x, y + h]], closed: true };
}

export function paint(context, shapes, scale) {
  context.save();
  context.setTransform(scale, 0, 0, scale, 0, 0);
  Object.assign(context, { lineCap: "round", lineJoin: "round", textBaseline: "middle", imageSmoothingEnabled: false });
  const set = {};
  const use = (name, value) => set[name] === value || (context[name] = set[name] = value);
  for (const shape of shapes) {
    if (shape.image) {
      context.imageSmoothingEnabled = shape.image.width > shape.w * scale;
      context.drawImage(shape.image, shape.x, shape.y, shape.w, shape.h);
    } else if (shape.text !== undefined) {
      use("font", font(shape));
      use("textAlign", shape.align ?? "center");
      use("fillStyle", shape.fill);
      const [x, y] = shape.upright ? [-shape.y, shape.x] : [shape.x, shape.y];
      if (shape.upright) context.rotate(-Math.PI / 2);
      if (shape.halo) {
        use("strokeStyle", shape.halo);
        use("lineWidth", 5);
        context.strokeText(shape.text, x, y + shape.size * 0.06);
      }
      context.fillText(shape.text, x, y + shape.size * 0.06);
      if (shape.upright) context.rotate(Math.PI / 2);
    } else {
      context.beginPath();
      if (shape.points) for (const [x, y] of shape.points) context.lineTo(x, y);
      else context.arc(shape.x, shape.y, shape.r, 0, 2 * Math.PI);
      if (shape.closed) context.closePath();
      if (shape.fill) {
        use("fillStyle", shape.fill);
        context.fill();
      }
      if (shape.stroke) {
        use("strokeStyle", shape.stroke);
        use("lineWidth", shape.width);
        if (shape.dashed) context.setLineDash(DASH);
        context.stroke();
        if (shape.dashed) context.setLineDash([]);
      }
    }
  }
  context.restore();
}

const short = (value) => Number(value.toFixed(2));

function svgShape(shape) {
  const [x, y] = [shape.x, shape.y].map((value) => value !== undefined && short(value));
  if (shape.image) {
    const size = `width="${short(shape.w)}" height="${short(shape.h)}" preserveAspectRatio="none"`;
    return `<image x="${x}" y="${y}" ${size} style="image-rendering:pixelated" href="${shape.image.toDataURL()}"/>`;
  }
  if (shape.text !== undefined) {
    const anchor = { left: "start", right: "end" }[shape.align] ?? "middle";
    const turn = shape.upright ? ` transform="rotate(-90 ${x} ${y})"` : "";
    const halo = shape.halo ? ` stroke="${shape.halo}" stroke-width="5" paint-order="stroke"` : "";
    const look = `font-size="${short(shape.size)}" font-weight="${shape.bold ? 600 : 400}" fill="${shape.fill}"${halo}`;
    return `<text x="${x}" y="${y}" dy="0.34em" text-anchor="${anchor}" ${look}${turn}>${escapeMarkup(shape.text)}</text>`;
  }
  const line = shape.stroke ? ` stroke="${shape.stroke}" stroke-width="${short(shape.width)}"` : "";
  const look = `fill="${shape.fill ?? "none"}"${line}${shape.dashed ? ` stroke-dasharray="${DASH}"` : ""}`;
  if (!shape.points) return `<circle cx="${x}" cy="${y}" r="${short(shape.r)}" ${look}/>`;
  const points = shape.points.map((point) => point.map(short)).join(" ");
  return `<${shape.closed ? "polygon" : "polyline"} points="${points}" ${look}/>`;
}

function toSvg(shapes, width, height) {
  const size = `width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`;
  const look = `font-family="${escapeMarkup(FONT)}" stroke-linecap="round" stroke-linejoin="round"`;
  return [`<svg xmlns="http://www.w3.org/2000/svg" ${size} ${look}>`, ...shapes.map(svgShape), "</svg>\n"].join("\n");
}

function toPng(shapes, width, height) {
  const canvas = new OffscreenCanvas(3 * width, 3 * height);
  paint(canvas.getContext("2d"), [{ ...box(0, 0, width, height), fill: themeOf().paper }, ...shapes], 3);
  return canvas.convertToBlob();
}

export function toTikz(shapes) {
  const colours = new Set();
  const colour = (hex) => colours.add(hex.slice(1).toUpperCase()) && `c${hex.slice(1).toUpperCase()}`;
  const at = ([x, y]) => `(${short(x)},${short(y)})`;
  const lines = shapes.map((shape) => {
    if (shape.text !== undefined) {
      const anchor = { left: "west", right: "east" }[shape.align] ?? "center";
      const look = `text=${colour(shape.fill)},anchor=${anchor},scale=${short(shape.size / 20)}`;
      return `\\node[${look}] at ${at([shape.x, shape.y])} {${toTex(shape.text)}};`;
    }
    const look = [
      shape.fill && `fill=${colour(shape.fill)}`,
      shape.stroke && `draw=${colour(shape.stroke)},line width=${short(shape.width / 2)}pt`,
      shape.dashed && "dashed",
    ];
    const path = shape.points?.map(at).join(" -- ") ?? `${at([shape.x, shape.y])} circle[radius=${short(shape.r / 2)}pt]`;
    return `\\path[${look.filter(Boolean)}] ${path}${shape.closed ? " -- cycle" : ""};`;
  });
  return [
    "% Needs \\usepackage{tikz}",
    "\\begin{tikzpicture}[x=0.5pt,y=-0.5pt,line cap=round,every node/.style={inner sep=0,font=\\sffamily}]",
    ...[...colours].map((hex) => `\\definecolor{c${hex}}{HTML}{${hex}}`),
    ...lines,
    "\\end{tikzpicture}\n",
  ].join("\n");
}

/** The export menu's entries for a picture. Exports are for paper, so `draw(theme)` is given the light theme. */
export function pictureFormats(root, draw) {
  const make = (format) => () => format(draw(themeOf()), root.clientWidth, root.clientHeight);
  return { SVG: ["svg", make(toSvg)], PNG: ["png", make(toPng)] };
}
