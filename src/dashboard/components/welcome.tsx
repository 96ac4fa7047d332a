import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import { plainText } from '../../core/text.ts';

const STEPS = [
  ['N', 'Start a task, in a worktree and a pane of its own'],
  ['n', 'Add one for later, and d to dispatch it'],
  ['P', 'Let autopilot take every unit to its merge'],
] as const;

/** How to begin; or why the run cannot be read. */
export function Welcome({ problem }: { problem: string | null }): ReactNode {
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
        <Text bold>{problem ? 'The run cannot be read.' : 'No units yet. To begin, press N.'}</Text>
        {problem ? <Text>{plainText(problem)}</Text> : <Steps />}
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
