import interUrl from '@fontsource-variable/inter/files/inter-latin-wght-normal.woff2';
import { FONT_FAMILY } from '../theme/theme.ts';

const SVG = 'http://www.w3.org/2000/svg';
const MARGIN = 8;
/** Pixels in the file for each on the screen, which gives about 300 dpi in print. */
const PNG_SCALE = 3;
const LEFT_OUT =
  '[data-no-export], .recharts-tooltip-wrapper, .recharts-tooltip-cursor, .recharts-active-dot';
const COLORS = ['fill', 'stroke', 'stop-color'];
const OTHER_STYLES = [
  'stroke-width',
  'stroke-dasharray',
  'stroke-linecap',
  'stroke-linejoin',
  'opacity',
  'fill-opacity',
  'stroke-opacity',
  'font-size',
  'font-weight',
  'text-anchor',
];

function create(name: string, attributes: Record<string, string | number>, text = ''): SVGElement {
  const element = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.textContent = text;
  return element;
}

/** Drawing programs know neither `color(srgb …)`, which a mixed colour computes to, nor a transparent `rgba`. */
function plainColor(color: string): string {
  const channels = /^color\(srgb (.*)\)$/.exec(color)?.[1]!.split(' ');
  if (channels) return `rgb(${channels.slice(0, 3).map((channel) => Math.round(255 * Number(channel)))})`;
  return color === 'rgba(0, 0, 0, 0)' ? 'none' : color;
}

/** A copy that needs no style sheet. */
function copyDrawing(source: Element): Element {
  const copy = source.cloneNode() as Element;
  const style = getComputedStyle(source);
  for (const name of ['class', 'style', 'tabindex']) copy.removeAttribute(name);
  for (const name of COLORS) {
    if (!source.getAttribute(name)?.startsWith('url('))
      copy.setAttribute(name, plainColor(style.getPropertyValue(name)));
  }
  for (const name of OTHER_STYLES) copy.setAttribute(name, style.getPropertyValue(name));
  for (const child of source.childNodes) {
    if (!(child instanceof Element)) copy.append(child.cloneNode());
    else if (!child.matches(LEFT_OUT)) copy.append(copyDrawing(child));
  }
  return copy;
}

/** Each drawing and piece of text within a node, as SVG at its place in the window. */
function* partsOf(node: Node): Generator<[part: Element, box: DOMRect]> {
  if (node instanceof Text) {
    const range = new Range();
    range.selectNode(node);
    const box = range.getBoundingClientRect();
    const { color, fontSize, fontWeight } = getComputedStyle(node.parentElement!);
    const look = { fill: plainColor(color), 'font-size': fontSize, 'font-weight': fontWeight };
    if (box.width > 0)
      yield [create('text', { x: box.x, y: box.y + parseFloat(fontSize), ...look }, node.data), box];
  } else if (node instanceof Element && !node.matches(LEFT_OUT) && node.checkVisibility()) {
    const box = node.getBoundingClientRect();
    const place = { x: box.x, y: box.y, width: box.width, height: box.height };
    if (node instanceof SVGSVGElement) {
      const copy = copyDrawing(node);
      for (const [name, value] of Object.entries(place)) copy.setAttribute(name, String(value));
      yield [copy, box];
    } else if (node instanceof HTMLCanvasElement) {
      const look = { preserveAspectRatio: 'none', 'image-rendering': 'optimizeSpeed' };
      yield [create('image', { ...place, ...look, href: node.toDataURL() }), box];
    } else {
      for (const child of node.childNodes) yield* partsOf(child);
    }
  }
}

/** Figures go on white paper. Nothing is painted in between, so the window does not flash. */
function inLightTheme<T>(read: () => T): T {
  const { dataset } = document.documentElement;
  const scheme = dataset.mantineColorScheme;
  dataset.mantineColorScheme = 'light';
  try {
    return read();
  } finally {
    dataset.mantineColorScheme = scheme;
  }
}

async function fontFace(): Promise<string> {
  const font = await (await fetch(interUrl)).bytes();
  return `@font-face{font-family:'Inter Variable';font-weight:100 900;src:url(data:font/woff2;base64,${font.toBase64()})}`;
}

export async function toSvg(figure: HTMLElement): Promise<Blob> {
  const parts = inLightTheme(() => [...partsOf(figure)]);
  const boxes = parts.length > 0 ? parts.map(([, box]) => box) : [figure.getBoundingClientRect()];
  const x = Math.min(...boxes.map((box) => box.left)) - MARGIN;
  const y = Math.min(...boxes.map((box) => box.top)) - MARGIN;
  const width = Math.ceil(Math.max(...boxes.map((box) => box.right)) + MARGIN - x);
  const height = Math.ceil(Math.max(...boxes.map((box) => box.bottom)) + MARGIN - y);

  const svg = create('svg', {
    width,
    height,
    viewBox: `${x} ${y} ${width} ${height}`,
    'font-family': FONT_FAMILY,
  });
  const paper = create('rect', { x, y, width, height, fill: 'white' });
  svg.append(create('style', {}, await fontFace()), paper, ...parts.map(([part]) => part));
  // XML has no way to write most control characters, which corpora do hold.
  const xml = new XMLSerializer().serializeToString(svg).replaceAll(/[^\P{Cc}\t\n]/gu, '\ufffd');
  return new Blob([xml], { type: 'image/svg+xml' });
}

export async function toPng(figure: HTMLElement): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(await toSvg(figure));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext('2d')!.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
