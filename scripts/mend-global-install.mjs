import { cpSync, existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';

// For `npm install --global GIT_URL`, npm prepares a temporary clone with an inner install that inherits
// --global. That links the clone in where the package is about to be unpacked; the clone is then
// deleted, and the package with it. Once the inner install is over, this puts a folder back.
const {
  npm_config_global_prefix: prefix,
  npm_config_cache: cache,
  _PACOTE_NO_PREPARE_: isInner,
} = process.env;
const clone = dirname(import.meta.dirname);

if (
  prefix &&
  cache &&
  !isInner &&
  existsSync(cache) &&
  clone.startsWith(join(realpathSync(cache), '_cacache/tmp/'))
) {
  const installed = join(prefix, 'lib/node_modules/panefleet');
  if (existsSync(installed) && realpathSync(installed) === clone) {
    unlinkSync(installed);
    mkdirSync(installed);
    // What npm had already unpacked there went with the link.
    for (const name of ['node_modules/node-pty', 'node_modules/node-addon-api']) {
      if (existsSync(join(clone, name)))
        cpSync(join(clone, name), join(installed, name), { recursive: true });
    }
  }
}
