import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import { plainText } from '../../core/text.ts';

const STEPS = [
  ['N', 'Start a task, in a worktree and a pane of its own'],
  ['n', 'Add one for later, and d to dispatch it'],
  ['B', 'Have a planner break a goal down into units'],
  ['P', 'Let autopilot take every unit to its merge'],
] as const;

const NO_FLEETS = [
  'No fleets yet.',
  'To begin, run panefleet in a git repository. Each fleet appears here as it starts.',
];

/** How to begin; or why the run cannot be read. */
export function Welcome({ problem, ofAll }: { problem: string | null; ofAll: boolean }): ReactNode {
  const [title, text] = ofAll
    ? NO_FLEETS
    : [problem ? 'The run cannot be read.' : 'No units yet. To begin, press N.', problem];
  return (
    <Box
      flexGrow={1}
      borderStyle="round"
      borderDimColor
      paddingX={1}
      alignItems="center"
      justifyContent="center"
    >
      <Box flexDirection="column" gap={1}>
        <Text bold>{title}</Text>
        {text ? <Text>{plainText(text)}</Text> : <Steps />}
      </Box>
    </Box>
  );
}

const Steps = (): ReactNode => (
  <>
    <Box flexDirection="column">
      {STEPS.map(([key, step]) => (
        <Box key={key} gap={2}>
          <Text bold>{key}</Text>
          <Text>{step}</Text>
        </Box>
      ))}
    </Box>
    <Text dimColor>
      {'To name the run or its branch: panefleet init\nTo watch a scripted fleet: panefleet demo'}
    </Text>
  </>
);
