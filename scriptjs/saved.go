package scriptjs

import (
	"fmt"
	"slices"
)

// behaviourStates is the resource that puts the simulation's behaviours and
// timers into snapshots. It is a codec rather than a hook because saving a
// state can fail.
type behaviourStates struct {
	live     *behaviours
	restored scriptRecord
}

// MarshalBinary implements [encoding.BinaryMarshaler].
func (s *behaviourStates) MarshalBinary() ([]byte, error) {
	if s.live == nil {
		return s.restored.encode(), nil
	}
	record, err := s.live.saved()
	if err != nil {
		return nil, unsavable{err}
	}
	return record.encode(), nil
}

// unsavable is an error that package snapshot passes on as it is.
type unsavable struct{ error }

func (unsavable) Explained()      {}
func (e unsavable) Unwrap() error { return e.error }

// UnmarshalBinary implements [encoding.BinaryUnmarshaler].
func (s *behaviourStates) UnmarshalBinary(data []byte) (err error) {
	s.restored, err = decodeRecord(slices.Clone(data))
	return err
}

func (b *behaviours) saved() (record scriptRecord, err error) {
	rt := b.plugin.rt
	var w stateWriter
	index := map[*instance]int{}
	for _, in := range b.simulated.list {
		s := savedBehaviour{e: in.e, source: in.source, state: in.saved}
		switch {
		case in.farewell:
			s.status = savedLeaving
		case in.gone || !in.stopped && in.object == nil && in.saved == nil:
			continue
		case in.stopped:
			s.status = savedStopped
		}
		if in.object != nil {
			if s.state, err = w.encode(rt, in.object); err != nil {
				return scriptRecord{}, fmt.Errorf("%s: the behaviour of %s: %w", rt.app.Assets.Describe(in.source), in.describe(rt.registry), err)
			}
		}
		if len(in.timers) > 0 {
			index[in] = len(record.behaviours)
		}
		record.behaviours = append(record.behaviours, s)
	}
	if rt != nil {
		record.timers = rt.timers.saved(index)
		b.lineage.taken(rt)
	}
	return record, nil
}

// restored replaces the simulation's instances and timers by the snapshot's.
// No destroy hook runs: the old world is gone as a whole.
func (b *behaviours) restored(noted *notes) {
	for _, in := range b.simulated.list {
		b.detach(in)
		in.farewell = false
	}
	b.retireGone(false)
	clear(b.leaving)
	record := b.record.restored
	*b.record = behaviourStates{live: b}
	owners := make([]*instance, len(record.behaviours))
	for i, s := range record.behaviours {
		if s.status == savedLeaving {
			in := b.enlist(s.e, s.source)
			in.saved, in.gone, in.stopped, in.farewell = s.state, true, true, true
		} else if b.of[s.e] == nil && b.components.Has(s.e) {
			owners[i] = b.attach(s.e, s.source)
			owners[i].saved, owners[i].stopped = s.state, s.status == savedStopped
		}
	}
	b.asleep = len(record.behaviours)+len(record.timers) > 0
	if b.plugin.rt != nil || len(record.timers) > 0 {
		b.plugin.runtime().restoreTimers(record.timers, owners, noted)
	}
}

// wake resumes what a restore brought.
func (b *behaviours) wake() {
	if !b.asleep || b.presenting() {
		return
	}
	b.asleep = false
	if rt := b.plugin.rt; rt != nil {
		rt.runTimerModules()
	}
	b.beginAll(b.simulated.list)
}

// restored fits the scripts to a world that has just been restored.
func (p *Plugin) restored() {
	noted := &notes{}
	if p.rt != nil && p.rt.startUp.restoring != nil {
		noted, p.rt.startUp.restoring = p.rt.startUp.restoring, nil
	}
	if p.behaviours.restored(noted); p.rt != nil {
		p.rt.nodesRestored(noted)
		if noted.portable {
			p.rt.warnOfStragglers(noted)
		}
	}
}
