const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '[': '&#91;' };
const MARKS = Object.fromEntries(Object.entries(ENTITIES).map(([mark, entity]) => [entity, mark]));

/** Where Markdown is rendered, a tag or an image would load from an agent's address, and a comment hide what follows. */
export const asText = (text: string): string =>
  text.replace(/&(?=amp;|lt;|#91;)|<(?=[a-z/!?])|(?<=!)\[/gi, (mark) => ENTITIES[mark] ?? mark);

/** What `asText` was given. */
export const asWritten = (text: string): string =>
  text.replace(/&(?:amp|lt|#91);/g, (entity) => MARKS[entity] ?? entity);
