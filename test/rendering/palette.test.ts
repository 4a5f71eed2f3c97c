import { expect, test } from 'vitest';
import { PALETTE } from '../../src/rendering/palette';

test.each([0, 1])('the 60 colours of theme %i are more than 15 apart in RGB space', (theme) => {
  const channels = PALETTE.map((pair) => [...Buffer.from(pair[theme].slice(1), 'hex')]);
  const distances = channels.flatMap((a, i) =>
    channels.slice(0, i).map((b) => Math.hypot(...a.map((value, channel) => value - b[channel]))),
  );
  expect(channels).toHaveLength(60);
  expect(Math.min(...distances)).toBeGreaterThan(15);
});
