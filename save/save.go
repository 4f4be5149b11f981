package save

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/carina-engine/carina/internal/plain"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/snapshot"
)

// Save saves the simulation to a slot, as it is at the end of this tick, and
// writes the file beside the frames. meta, which may be nil, holds plain values
// for [Plugin.List] to show. A failure is also logged.
func (p *Plugin) Save(slot string, meta map[string]any) *registry.Future[Info] {
	return p.logged(p.save(slot, meta))
}

func (p *Plugin) save(slot string, meta map[string]any) *registry.Future[Info] {
	at, meta, err := p.prepare(p.slot, slot, meta)
	if err != nil {
		return refused(err)
	} else if p.loading != nil {
		return p.passed()
	}
	r := p.newRequest()
	r.take = func() {
		// While ticks are run again for a rewind, their saves have been made.
		if r.take = nil; p.journal.Playing() || p.journal.Held {
			return
		}
		write, earlier, done := p.capture(at, meta), p.writing, make(chan struct{})
		p.writing = done
		p.journal.Go(savedCommand, func() []byte {
			defer close(done)
			if earlier != nil {
				<-earlier
			}
			var info Info
			info, r.failure = write()
			return outcome{Request: r.id, Info: info}.command(r.failure, nil)
		})
	}
	p.journal.Later(func() {
		if r.take != nil {
			r.take()
		}
	})
	return &r.result
}

// SaveNow saves between frames, and returns when the file is written. It also
// takes a file's path, which has a folder in it or ends in ".save". In a replay
// it does nothing.
func (p *Plugin) SaveNow(slotOrFile string, meta map[string]any) error {
	at, meta, err := p.prepare(p.slotOrFile, slotOrFile, meta)
	if err != nil || p.journal.Playing() {
		return err
	}
	p.checkAtRest("Save")
	p.await()
	_, err = p.capture(at, meta)()
	return err
}

func (p *Plugin) checkAtRest(method string) {
	if p.ticking {
		panic(fmt.Sprintf("save: %sNow was called in the middle of a tick; use %[1]s, which waits for its end", method))
	}
}

// prepare checks a save's arguments, and copies meta.
func (p *Plugin) prepare(find func(string, bool) (place, error), name string, meta map[string]any) (at place, _ map[string]any, err error) {
	if err = p.checkOpen(); err == nil {
		at, err = find(name, true)
	}
	if err != nil || len(meta) == 0 {
		return at, nil, err
	}
	text, err := plain.Encode(meta)
	if err == nil && len(text) > maxMeta {
		err = fmt.Errorf("%d bytes pass the limit of 1 MiB", len(text))
	}
	if err != nil {
		return at, nil, fmt.Errorf("cannot save %q: its metadata: %w", at.name, err)
	}
	meta, _ = plain.Decode(text).(map[string]any)
	return at, meta, nil
}

// capture copies the simulation, and returns a function that any goroutine may
// call to write it.
func (p *Plugin) capture(at place, meta map[string]any) (write func() (Info, error)) {
	store, tick := p.app.Snapshots, p.app.Systems.Clock().Tick
	h := header{
		Game: p.Game, Version: store.Version(), Time: time.Now().UnixMilli(), Meta: meta,
		Tick: tick, Seconds: float64(tick) / float64(p.app.Systems.TickRate()),
	}
	var state snapshot.Snapshot
	var data []byte
	err := store.Take(&state)
	if err == nil {
		data, err = store.Marshal(&state)
	}
	return func() (Info, error) {
		if err == nil {
			data, err = pack(&h, data)
		}
		if err == nil && at.slot {
			err = cause(os.MkdirAll(filepath.Dir(at.path), 0o700))
		}
		if err == nil {
			err = replace(at.path, data)
		}
		if err != nil {
			return Info{}, fmt.Errorf("cannot save %q: %w", at.name, err)
		}
		info := h.info(at.name)
		_, _, missing := peek(previousOf(at.path))
		info.Previous = missing == nil
		return info, nil
	}
}
