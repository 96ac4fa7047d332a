import { stageAt } from '../stage.ts';
import { scriptOf } from '../story/units.ts';
import { build } from './builder.ts';
import { review } from './reviewer.ts';
import { screenOf } from './screen.ts';
import { triage } from './triager.ts';

const [dir = '', pace, agent = ''] = process.argv.slice(2);
const stage = stageAt(dir, pace === 'paced');
const script = scriptOf(process.env.PANEFLEET_UNIT ?? '');
const screen = screenOf(stage.paced, agent, script);

// A unit that triage parks has no work scripted, so whoever is started on it parks it again.
if (process.env.PANEFLEET_ROLE === 'triager' || 'park' in script) void triage(screen, script);
else if (process.env.PANEFLEET_ROLE === 'reviewer') void review(screen, script, agent);
else void build(screen, script, stage);
