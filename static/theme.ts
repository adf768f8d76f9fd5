/**
 * Follows the host page's theme without knowing the host. Hidden probes take on its text colour and the custom
 * properties, and a CSS transition on them reports any change, however the page made it.
 */

import type { Handle } from '../target/bindings/lean/shardscope.js';

const PROPERTIES = ['background', 'text', ...Array.from({ length: 10 }, (_, index) => `server-${index + 1}`)];

let pixel: CanvasRenderingContext2D | undefined;

/** Any CSS colour as RGBA. */
function rgba(color: string): number[] {
  // Most probes are unset, and reading a pixel is slow.
  if (color === 'rgba(0, 0, 0, 0)') return [0, 0, 0, 0];
  pixel ??= document.createElement('canvas').getContext('2d', { willReadFrequently: true })!;
  pixel.clearRect(0, 0, 1, 1);
  pixel.fillStyle = color;
  pixel.fillRect(0, 0, 1, 1);
  return [...pixel.getImageData(0, 0, 1, 1).data];
}

function lightness([red = 0, green = 0, blue = 0]: number[]): number {
  return (0.3 * red + 0.59 * green + 0.11 * blue) / 255;
}

/** The first solid background behind an element. */
function backdrop(element: Element | null): number[] | undefined {
  if (!element) return undefined;
  const color = rgba(getComputedStyle(element).backgroundColor);
  return color[3] === 255 ? color : backdrop(element.parentElement ?? (element.getRootNode() as ShadowRoot).host ?? null);
}

export function makeProbes(): HTMLElement {
  const probes = document.createElement('div');
  probes.className = 'probes';
  for (const property of PROPERTIES) {
    probes.appendChild(document.createElement('i')).style.setProperty('color', `var(--shardscope-${property}, transparent)`);
  }
  return probes;
}

export function dress(handle: Handle, element: HTMLElement, probes: HTMLElement, reducedMotion: boolean): void {
  const style = getComputedStyle(probes);
  const colors = [...probes.children].map((probe) => rgba(getComputedStyle(probe).color));
  const chosen = element.getAttribute('theme')?.toLowerCase();
  const background = colors[0]![3] ? colors[0] : undefined;
  const inferred = background ? lightness(background) < 0.5 : lightness(rgba(style.color)) > 0.5;
  const dark = chosen === 'dark' || (chosen !== 'light' && inferred);
  // The page's own background is taken if text and dots will stand out on it.
  const behind = background ?? backdrop(element);
  if (behind && (dark ? lightness(behind) < 0.2 : lightness(behind) > 0.9)) colors[0] = behind;
  handle.dress(dark, new Uint8Array(colors.flat()), style.fontFamily, reducedMotion);
}
