import { expect, test } from 'vitest';
import { resetTime } from '../../src/agents/records/reset-time.ts';
import { throttleIn } from '../../src/agents/records/throttle.ts';

/** A Monday. */
const NOW = '2027-01-04T17:10:00Z';

test.each([
  ['resets Jan 7, 10:40pm (Asia/Kolkata)', '2027-01-07T17:11'],
  ['resets 3am (America/Los_Angeles)', '2027-01-05T11:01'],
  ['resets 12am (Europe/Berlin)', '2027-01-04T23:01'],
  ['resets 12pm (UTC)', '2027-01-05T12:01'],
  ['resets Jan 7 at 9am (America/Argentina/Buenos_Aires)', '2027-01-07T12:01'],
  ['resets Thu 9am', '2027-01-07T00:01'],
  ['resets Jan 9', '2027-01-08T15:01'],
  ['or try again at Jan 7th, 2027\n10:40 PM.', '2027-01-07T13:41'],
  ['Try again at 4:05 AM.', '2027-01-04T19:06'],
  ['resets at 22:40 on 7 Jan', '2027-01-07T13:41'],
  ['Access resets at 10:40\u202fPM GMT+5:30.', '2027-01-04T17:11'],
  ['Access resets at 3:00 PM PST.', '2027-01-04T23:01'],
  ['Your limit will reset at 2027-01-05 08:00:00', '2027-01-04T23:01'],
  ['resets 2027-02-01T00:00:00Z', '2027-02-01T00:00'],
  ['Try again in 2 days 3 hours 5 minutes.', '2027-01-06T20:15'],
  ['Your quota will reset after 21h30m0s.', '2027-01-05T14:40'],
  [
    'Stop and wait for limit to reset 2. Wait here, then continue automatically at Jan 7, 10:40pm',
    '2027-01-07T13:41',
  ],
  // It has only just passed.
  ['resets 5:08pm (UTC)', '2027-01-04T17:09'],
  // Summer time has begun by then.
  ['resets Mar 14, 9am (America/New_York)', '2027-03-14T13:01'],
  ['resets Jan 2, 9am (UTC)', '2027-01-02T09:01', '2026-12-30T00:00Z'],
  ['resets 9am (Nowhere/Known)', '2027-01-05T00:01'],
])('in a pane in Tokyo, "%s" is %s UTC', (text, expected, now = NOW) => {
  expect(resetTime(text, Date.parse(now), 'Asia/Tokyo')).toBe(Date.parse(`${expected}Z`));
});

test.each([
  [
    "You've hit your weekly limit · resets 9pm (UTC)",
    { limit: true, until: Date.parse('2027-01-04T21:01Z') },
  ],
  ['You’ve hit your usage limit. Try again later.', { limit: true }],
  ['Usage limit reached for all Pro models.', { limit: true }],
  ['Rate limit reached. Try again in 2 hours.', { limit: true, until: Date.parse('2027-01-04T19:10Z') }],
  ['API Error: 529 Overloaded. Try again in a moment.', {}],
  ['Selected model is at capacity. Please try a different model.', {}],
  ['Request rejected (429) · Rate limit reached for requests', {}],
  ['Server is temporarily limiting requests (not your usage limit)', {}],
  ['You exceeded your current quota. Please retry in 20.5s.', {}],
  ['401 Invalid API key', null],
  ['API Error: 500 Internal server error', null],
])('"%s" is the throttle %j', (text, throttle) => {
  expect(throttleIn({ text, at: Date.parse(NOW) })).toEqual(throttle);
});

test('an overload is no limit, however long the CLI means to wait', () => {
  expect(throttleIn({ text: 'Provider is overloaded', at: 0, until: 3_600_000 })).toEqual({});
});
