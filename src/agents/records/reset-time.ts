const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const WEEKDAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'];
const UNITS: Record<string, number> = { w: 7 * DAY, d: DAY, h: 60 * MINUTE, m: MINUTE, s: 1000, ms: 1 };
/** Hours from UTC of the zones that `en-US` gives a short name. It writes the others as GMT+2. */
const NAMED_ZONES: Record<string, number> = {
  EDT: -4,
  EST: -5,
  CDT: -5,
  CST: -6,
  MDT: -6,
  MST: -7,
  PDT: -7,
  PST: -8,
};

const LEAD = /\b(?:resets?|try again|retry(?:ing)?|automatically|available again)\b(.{0,70})/gi;
const SPAN =
  /(\d+(?:\.\d+)?) ?(ms|w(?:eeks?)?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)(?![a-z])/gi;
const CLOCK = /\b(\d\d?)(?::(\d\d))?(?::\d\d)? ?([ap])\.?m\b|\b(\d\d?):(\d\d)\b/i;
const MONTH = `(${MONTHS.join('|')})[a-z]*\\.?`;
const DAY_OF_MONTH = '(?<![\\d:])(\\d\\d?)(?:st|nd|rd|th)?\\b(?!:| ?[ap]m)';
const DATE = new RegExp(`\\b${MONTH} ${DAY_OF_MONTH}|${DAY_OF_MONTH} ${MONTH}`, 'i');

/**
 * When a CLI says that a limit ends, in milliseconds since the epoch. It said so at `now`, and means the
 * pane's `zone` unless it names another.
 */
export function resetTime(text: string, now: number, zone?: string): number | undefined {
  for (const [, said = ''] of text.replace(/\s+/g, ' ').matchAll(LEAD)) {
    const time = /^ (?:in|after) ~?\d/.test(said) ? afterSpan(said, now) : onClock(said, now, zone);
    if (time) return time;
  }
  return undefined;
}

function afterSpan(said: string, now: number): number | undefined {
  const spans = [...said.matchAll(SPAN)].map(
    ([, count, unit = '']) => Number(count) * (UNITS[unit] ?? UNITS[unit.charAt(0).toLowerCase()] ?? 0),
  );
  return spans.length > 0 ? Math.round(spans.reduce((sum, span) => sum + span, now)) : undefined;
}

function onClock(said: string, now: number, zone?: string): number | undefined {
  const stamp = /\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d)/.exec(said);
  if (stamp) return Date.parse(stamp[0]) || undefined;
  const offsetAt = zoneIn(said, zone);
  const clock = CLOCK.exec(said.replace(/(?:GMT|UTC)[+-][\d:]+/, ''));
  const days = daysIn(said, new Date(now + offsetAt(now)));
  if (!clock && !days.named) return undefined;
  const [, hour12, minute12, half, hour24 = 0, minute24 = 0] = clock ?? [];
  const hour = half ? (Number(hour12) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour24);
  // The seconds are cut off, so only the end of that minute is sure to be late enough.
  const minutes = hour * 60 + Number(minute12 ?? minute24) + 1;
  const times = days.midnights.map((midnight) => {
    const wall = midnight + minutes * MINUTE;
    return wall - offsetAt(wall - offsetAt(wall));
  });
  // A time that has just passed is not tomorrow's.
  return times.find((time) => time > now - (days.named ? 180 * DAY : 5 * MINUTE));
}

/** The days that the words may mean, earliest first, each as the UTC midnight of its date. */
function daysIn(said: string, today: Date): { midnights: number[]; named: boolean } {
  const thisYear = today.getUTCFullYear();
  const numeric = /\b(\d{4})-(\d\d)-(\d\d)\b/.exec(said)?.map(Number);
  if (numeric)
    return { midnights: [Date.UTC(numeric[1] ?? 0, (numeric[2] ?? 0) - 1, numeric[3])], named: true };
  const date = DATE.exec(said);
  if (date) {
    const month = MONTHS.indexOf((date[1] ?? date[4] ?? '').toLowerCase());
    const year = /\b20\d\d\b/.exec(said)?.[0];
    const years = year ? [Number(year)] : [thisYear - 1, thisYear, thisYear + 1];
    return { midnights: years.map((each) => Date.UTC(each, month, Number(date[2] ?? date[3]))), named: true };
  }
  const weekday = WEEKDAYS.findIndex((name) => new RegExp(`\\b${name}(?:[a-z]{0,3}day)?\\b`, 'i').test(said));
  const first = today.getUTCDate() + (/\btomorrow\b/i.test(said) ? 1 : -1);
  const week = Array.from({ length: 9 }, (_, day) => Date.UTC(thisYear, today.getUTCMonth(), first + day));
  return {
    midnights: week.filter((day) => weekday < 0 || new Date(day).getUTCDay() === weekday),
    named: false,
  };
}

/** Gives how far the zone's clocks are ahead of UTC at a time. */
function zoneIn(said: string, zone?: string): (time: number) => number {
  const hours = NAMED_ZONES[/\b[A-Z][SD]T\b/.exec(said)?.[0] ?? ''];
  const fixed = hours === undefined ? offsetIn(said) : hours * 60 * MINUTE;
  if (fixed !== undefined) return () => fixed;
  for (const timeZone of [/\(([\w+-]+(?:\/[\w+-]+)+)\)/.exec(said)?.[1], zone]) {
    try {
      const format = timeZone && new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
      if (format) return (time) => offsetIn(format.format(time)) ?? 0;
    } catch {
      // TZ may hold a path, or rules in the form of POSIX.
    }
  }
  return (time) => -new Date(time).getTimezoneOffset() * MINUTE;
}

function offsetIn(text: string): number | undefined {
  const found = /\b(?:GMT|UTC)(?:([+-])(\d\d?)(?::(\d\d))?|\b)/.exec(text);
  if (!found) return undefined;
  return (found[1] === '-' ? -1 : 1) * (Number(found[2] ?? 0) * 60 + Number(found[3] ?? 0)) * MINUTE;
}
