import { existsSync } from 'node:fs';
import { join } from 'node:path';

const NAMES =
  /(^|\/)(node_modules|bower_components|\.yarn|\.pnp\.[\w.]+|\.venv|\.tox|__pycache__|[^/]+\.egg-info|Pods|vendor\/bundle)(\/|$)/;
/** What a virtualenv and Composer's folder hold, whatever they are called. */
const SIGNS = ['pyvenv.cfg', 'composer/installed.json'];

/** Whether a path of a checkout is a package manager's, so that nothing in it is anyone's work. */
export const isDependency = (checkout: string, path: string): boolean =>
  NAMES.test(path) || SIGNS.some((sign) => existsSync(join(checkout, path, sign)));
