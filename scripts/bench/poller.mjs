import { execFile } from 'node:child_process';

// The baseline: the usual way to watch panes, which forks a tmux client for each, twice a second.
const [socket, ...panes] = process.argv.slice(2);
const capturing = new Set();

setInterval(() => {
  for (const pane of panes.filter((each) => !capturing.has(each))) {
    capturing.add(pane);
    execFile('tmux', ['-S', socket, 'capture-pane', '-p', '-t', `=${pane}:`], (error) => {
      if (error) throw error;
      capturing.delete(pane);
    });
  }
}, 500);
