package save

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/snapshot"
)

// Load replaces the simulation by a slot's at the end of this tick, or else fails
// and changes nothing. "quick.previous" is the save before the last in "quick". A
// failure is also logged.
func (p *Plugin) Load(slot string) *registry.Future[Info] { return p.logged(p.load(slot)) }

func (p *Plugin) load(slot string) *registry.Future[Info] {
	if err := p.checkOpen(); err != nil {
		return refused(err)
	}
	at, err := p.slot(slot, false)
	if err != nil {
		return refused(err)
	} else if p.loading != nil {
		return p.passed()
	}
	r := p.newRequest()
	p.journal.Later(func() {
		if !p.journal.Playing() && !p.journal.Held {
			var file []byte
			file, r.failure = p.fetch(at)
			p.journal.Post(loadCommand, outcome{Request: r.id, Info: Info{Slot: at.name}}.command(r.failure, file))
		}
	})
	return &r.result
}

// LoadNow loads between frames. It also takes a file's path, which has a folder
// in it or ends in ".save". In a replay it does nothing, since the recording holds
// what was loaded.
func (p *Plugin) LoadNow(slotOrFile string) error {
	if err := p.checkOpen(); err != nil || p.journal.Playing() {
		return err
	}
	p.checkAtRest("Load")
	at, err := p.slotOrFile(slotOrFile, false)
	if err != nil {
		return err
	}
	file, err := p.fetch(at)
	if err != nil {
		return err
	}
	defer p.journal.SetSimulating(p.journal.SetSimulating(true))
	if p.journal.Tape != nil {
		p.journal.Note(loadCommand, outcome{Info: Info{Slot: at.name}}.command(nil, file))
	}
	_, err = p.apply(at.name, file)
	return err
}

// OnLoad adds a function that runs after each load, before the next tick. It is
// the place to find entities again by their paths, and to bring a world with a
// lower Version up to date. Its error undoes the load.
func (p *Plugin) OnLoad(hook func(Info) error) { p.onLoad = append(p.onLoad, hook) }

// fetch returns a file whose checksums hold.
func (p *Plugin) fetch(at place) ([]byte, error) {
	p.await()
	file, err := readFile(at.path)
	if err == nil {
		_, err = verify(file)
	}
	if err == nil {
		return file, nil
	}
	var advice string
	if before, _ := readFile(previousOf(at.path)); p.loadable(before) {
		name := previousOf(at.path)
		if at.slot {
			name = at.name + previousSuffix
		}
		advice = fmt.Sprintf("; the save before it is sound, and loads as %q", name)
	} else if at.slot && errors.Is(err, fs.ErrNotExist) {
		var names []string
		list, _ := p.list() // no list, no hint
		for _, info := range list {
			names = append(names, info.Slot)
		}
		advice = suggest.Hint(at.name, names)
	}
	return nil, fmt.Errorf("cannot load %q: %w%s", at.name, err, advice)
}

func (p *Plugin) loadable(file []byte) bool {
	h, err := verify(file)
	return err == nil && p.accept(&h) == nil
}

func (p *Plugin) accept(h *header) error {
	if h.Game != p.Game {
		return fmt.Errorf("%w: it was saved by %.80q, and this is %q", ErrOtherGame, h.Game, p.Game)
	}
	if now := p.app.Snapshots.Version(); h.Version > now {
		return fmt.Errorf("%w of the game: it has version %d, and this is version %d", ErrNewer, h.Version, now)
	}
	return nil
}

// apply loads a file, or leaves the simulation as it was.
func (p *Plugin) apply(name string, file []byte) (Info, error) {
	var body []byte
	var state *snapshot.Snapshot
	h, err := verify(file)
	if err == nil {
		err = p.accept(&h)
	}
	if err == nil {
		body, err = h.body(file)
	}
	if err == nil {
		p.loading = new(h.info(name))
		defer func() { p.loading = nil }()
		state, err = p.app.Snapshots.Unmarshal(body)
	}
	if err == nil {
		err = p.restore(state, h.info(name))
	}
	if err != nil {
		return Info{}, fmt.Errorf("cannot load %q: %w", name, err)
	}
	return h.info(name), nil
}

// restore goes back to the present world if a plugin's or the game's hook fails.
func (p *Plugin) restore(state *snapshot.Snapshot, info Info) error {
	store := p.app.Snapshots
	var present snapshot.Snapshot
	// A world that cannot be saved must still be able to load.
	canUndo := store.Take(&present) == nil
	guests := p.liftGuests()
	err := store.Restore(state)
	p.loading = nil
	p.seat(guests)
	for i := 0; i < len(p.onLoad) && err == nil; i++ {
		err = p.onLoad[i](info)
	}
	if err != nil && canUndo {
		p.lift(guests)
		err = errors.Join(err, store.Restore(&present))
		p.seat(guests)
	}
	for _, g := range guests {
		if g.lifted {
			p.app.World.Destroy(g.entity)
		}
	}
	return err
}

// guest is a local entity under a simulated one, such as a view camera. A save
// from another process may give that parent another handle, or its handle to
// something else, so the guest follows the path.
type guest struct {
	entity, parent ecs.Entity
	path           string // empty if the parent has none
	lifted         bool
}

func (p *Plugin) liftGuests() (guests []guest) {
	w, r := p.app.World, p.app.Registry
	var parents []ecs.Entity
	seen := map[ecs.Entity]bool{r.Root(): true}
	for c := range p.locals.Chunks() {
		for _, e := range c.Entities() {
			if parent := w.Parent(e); !parent.IsZero() && !parent.IsLocal() && !seen[parent] {
				seen[parent], parents = true, append(parents, parent)
			}
		}
	}
	for _, parent := range parents {
		path := r.Path(parent)
		if found, _ := r.Lookup(path); found != parent {
			path = ""
		}
		for _, e := range slices.Collect(w.Children(parent)) {
			if e.IsLocal() {
				guests = append(guests, guest{entity: e, parent: parent, path: path})
			}
		}
	}
	p.lift(guests)
	return guests
}

func (p *Plugin) lift(guests []guest) {
	for i := range guests {
		guests[i].lifted = p.app.World.SetParent(guests[i].entity, ecs.Entity{}) == nil
	}
}

// seat leaves lifted those whose parent is gone.
func (p *Plugin) seat(guests []guest) {
	for i, g := range guests {
		if g.path != "" {
			g.parent, _ = p.app.Registry.Lookup(g.path)
		}
		if g.lifted && p.app.World.Alive(g.parent) {
			guests[i].lifted = p.app.World.SetParent(g.entity, g.parent) != nil
		}
	}
}
