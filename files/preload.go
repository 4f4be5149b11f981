package files

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/carina-engine/carina/asset"
)

// job is one call of Preload.
type job struct {
	ids     []asset.ID
	done    func(error)
	loading *asset.Loading // nil until it starts

	recorded bool // the simulation asked for it, so a replay has it too
	counted  int  // files, in Plugin.done
	finished bool
	err      error
}

// Preload loads files, and those in folders, from the next frame on. If one is
// not there it starts nothing and says so. Files that fail to load go to
// [app.App.Fail] and to done, which may be nil, and is called at the start of
// the first tick after the last file.
func (p *Plugin) Preload(done func(err error), ids ...asset.ID) error {
	for _, id := range ids {
		if err := p.app.Assets.Exists(id); err != nil {
			return err
		}
	}
	if !p.loading() {
		p.done, p.total = 0, 0
	}
	p.jobs = append(p.jobs, &job{ids: slices.Clone(ids), done: done, recorded: p.journal.Simulating()})
	return nil
}

// Loading reports whether a Preload was unfinished when this frame began, or has
// been called since.
func (p *Plugin) Loading() bool { return p.Progress() < 1 }

func (p *Plugin) loading() bool {
	return slices.ContainsFunc(p.jobs, func(j *job) bool { return !j.finished })
}

// Progress returns the share of the files to preload that were done when this
// frame began. It is 1 exactly when nothing is loading.
func (p *Plugin) Progress() float64 {
	share := 1.0
	if p.loading() {
		share = float64(p.done) / float64(max(p.total, p.done+1))
	}
	if p.journal.Sampling() {
		p.news = binary.LittleEndian.AppendUint64(p.news[:0], math.Float64bits(share))
		if b, _ := p.journal.Sample("files.progress", p.readNews); len(b) == 8 {
			share = math.Float64frombits(binary.LittleEndian.Uint64(b))
		}
	}
	return share
}

// Finish waits until nothing is loading.
func (p *Plugin) Finish() { p.advance(true) }

// advance starts new jobs and takes note of how far all have got.
func (p *Plugin) advance(wait bool) {
	for _, j := range p.jobs {
		if j.loading == nil {
			j.loading = p.app.Assets.Preload(j.ids...)
			_, total := j.loading.Progress()
			p.total += total
		}
	}
	for _, j := range p.jobs {
		if j.finished {
			continue
		}
		done, total := j.loading.Progress()
		if wait || done == total {
			done, j.finished, j.err = total, true, j.loading.Wait()
			p.app.Fail(j.err)
		}
		p.done, j.counted = p.done+done-j.counted, done
	}
}

// announce tells of finished jobs in the order in which they were asked for.
// Which of them a tick hears of depends on the disk, so that is recorded.
func (p *Plugin) announce() {
	ready := slices.IndexFunc(p.jobs, func(j *job) bool { return !j.finished })
	if ready < 0 {
		ready = len(p.jobs) // a callback may add jobs and finish them; those wait for the next tick
	}
	owed := 0
	for _, j := range p.jobs[:ready] {
		if j.recorded {
			owed++
		}
	}
	owed = p.sample("files.done", owed)
	told := false
	for i := 0; i < len(p.jobs); {
		j := p.jobs[i]
		switch {
		case j.recorded && owed > 0:
			if owed--; !j.finished {
				p.Finish()
			}
		case j.recorded || i >= ready:
			i++
			continue
		}
		if p.jobs = slices.Delete(p.jobs, i, i+1); i < ready {
			ready--
		}
		if told = true; j.done != nil {
			j.done(j.err)
		}
	}
	over := 0
	if told && len(p.jobs) == 0 {
		over = 1
	}
	if p.sample("files.loaded", over) == 1 {
		p.app.Fail(p.app.Registry.Emit(p.resource, "loaded"))
	}
}

func (p *Plugin) sample(kind string, n int) int {
	p.news = binary.AppendUvarint(p.news[:0], uint64(n))
	b, _ := p.journal.Sample(kind, p.readNews)
	recorded, _ := binary.Uvarint(b)
	return int(recorded)
}
