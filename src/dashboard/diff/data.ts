import type { RunView, UnitDetail } from '../../core/view/types.ts';
import type { FleetPaths } from '../../storage/paths.ts';
import { diffOf } from '../data/diff.ts';
import type { Diff } from '../model/diff.ts';

export const diffData =
  (fleet: FleetPaths) => (unit: UnitDetail, run: RunView, kind: Diff['against']['kind']) =>
    diffOf(fleet.root, unit, run, kind);
