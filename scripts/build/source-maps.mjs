import { decode, encode } from '@jridgewell/sourcemap-codec';

/** A source map with only the places in our own source. The libraries' and the names would be half of the package. */
export function ownPlaces(text) {
  const { sources, mappings } = JSON.parse(text);
  const isOurs = sources.map((source) => !/node_modules|line-schemas/.test(source));
  // The first place of a library stays, so that none of its frames is taken for the code before it.
  const lines = decode(mappings).map((segments) =>
    segments
      .filter(([, source], at) => isOurs[source] || source !== segments[at - 1]?.[1])
      .map((segment) => segment.slice(0, 4)),
  );
  return JSON.stringify({ version: 3, sources, names: [], mappings: encode(lines) });
}
