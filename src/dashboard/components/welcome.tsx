import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import { plainText } from '../../core/text.ts';

const STEPS = [
  ['n', 'Add a unit: an id, and a prompt for its agent'],
  ['d', 'Dispatch it to a worktree and a pane of its own'],
  ['P', 'Or let autopilot take every unit to its merge'],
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
        <Text bold>{problem ? 'The run cannot be read.' : 'No units yet. To begin, press n.'}</Text>
        {problem ? <Text>{plainText(problem)}</Text> : <Steps />}
      </Box>
    </Box>
  );
}

const Steps = (): ReactNode => (
  <>
    <Box flexDirection="column">
      {STEPS.map(([key, step]) => (
        <Text key={key}>
          <Text bold>{key}</Text> {` ${step}`}
        </Text>
      ))}
    </Box>
    <Text dimColor>
      {
        'To choose the name, the cap or BASE: panefleet init\nTo watch a scripted fleet first:     panefleet demo'
      }
    </Text>
  </>
);
