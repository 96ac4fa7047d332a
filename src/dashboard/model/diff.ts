export type Comment = { unit: string; sha: string; where: string };
