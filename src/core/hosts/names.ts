/** This machine. Records and effects leave it unsaid. */
export const LOCAL = 'local';
/** In place of a host's name, it lifts a pin. */
export const ANY = 'any';

/** With `checks` null, it runs `limits.parallelChecks`. */
export type HostPolicy = {
  name: string;
  kind: 'local' | 'ssh' | 'nomad';
  panes: number;
  checks: number | null;
};

export const hostOf = ({ host }: { host?: string }): string => host ?? LOCAL;

/** The field that names a host in a record or an effect. */
export const on = (host: string | undefined): { host?: string } => (host && host !== LOCAL ? { host } : {});
