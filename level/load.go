package level

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/hurry"
	"github.com/carina-engine/carina/level/internal/scenefile"
	"github.com/carina-engine/carina/registry"
)

const loadCommand = "level.load"

// request is a load that has been asked for.
type request struct {
	ID     uint32
	Source asset.ID
	Switch bool
	// Outside says that a frame asked, so that the simulation knows nothing of it.
	Outside bool
}

// loads is the resource with the simulation's unfinished requests. A restore starts
// them again.
type loads struct {
	Asked   uint32
	Pending []request
}

type file struct {
	ID   asset.ID
	Text []byte
}

// arrival is the journal's record of a finished load. It has the files, so that a
// replay does not depend on them.
type arrival struct {
	Request request
	Files   []file
	Error   string `json:",omitempty"`
}

// loader runs one load at a time, so that they end in the order they were asked for.
type loader struct {
	loads   *loads
	outside uint32 // how many requests frames have made
	queue   []request
	running *job
	results *hurry.Results
	waiting map[request]func(ecs.Entity, error)
}

type job struct {
	request
	assets atomic.Pointer[asset.Loading]
}

// Load reads a scene, its prefabs and the assets that they name in the background.
// Once it has succeeded, instantiating the scene reads nothing more.
func (p *Plugin) Load(source asset.ID) *registry.Future[struct{}] {
	f := &registry.Future[struct{}]{}
	p.ask(request{Source: source}, f, func(_ ecs.Entity, err error) { f.Settle(struct{}{}, err) })
	return f
}

// Switch loads a scene and then, between two ticks, puts it at [CurrentPath] in
// place of what is there. If it fails, that stays.
func (p *Plugin) Switch(source asset.ID) *registry.Future[ecs.Entity] {
	f := &registry.Future[ecs.Entity]{}
	if p.editor.Switching == nil || !p.editor.Switching(source, f.Settle) {
		p.ask(request{Source: source, Switch: true}, f, f.Settle)
	}
	return f
}

// Current returns the root of the current scene, or the zero Entity.
func (p *Plugin) Current() ecs.Entity {
	e, _ := p.r.Lookup(CurrentPath)
	return e
}

// Progress returns the share of the present load's files that are done, which is 1
// when nothing is loading.
func (p *Plugin) Progress() float64 {
	share := 1.0
	if p.running != nil {
		if share = 0; p.running.assets.Load() != nil {
			done, total := p.running.assets.Load().Progress()
			share = float64(done+1) / float64(total+2) // reading comes first, and making last
		}
	}
	if p.journal.Sampling() {
		share, _ = strconv.ParseFloat(p.journal.Text("level.progress", "", fmt.Sprint(share)), 64) // damage gives 0
	}
	return math.Min(share, 1)
}

func (p *Plugin) openLoader() {
	p.loader = loader{loads: ecs.Resource[loads](p.w), results: hurry.Of(p.w, p.app.Snapshots), waiting: map[request]func(ecs.Entity, error){}}
	p.journal.Handle(loadCommand, p.arrive)
	p.app.Snapshots.OnRestore(func() {
		p.queue = append(slices.Clone(p.loads.Pending), slices.DeleteFunc(p.queue, func(r request) bool { return !r.Outside })...)
		for _, r := range slices.SortedFunc(maps.Keys(p.waiting), func(a, b request) int { return cmp.Compare(a.ID, b.ID) }) {
			if settle := p.waiting[r]; !r.Outside && !slices.Contains(p.loads.Pending, r) {
				delete(p.waiting, r)
				settle(ecs.Entity{}, fmt.Errorf("%s was not loaded: %w", r.Source, hurry.ErrUndone))
			}
		}
		p.advance()
	})
}

func (p *Plugin) ask(r request, future any, settle func(ecs.Entity, error)) {
	if r.Outside = !p.journal.Simulating(); r.Outside {
		p.outside++
		r.ID = p.outside
	} else {
		p.loads.Asked++
		r.ID = p.loads.Asked
		p.loads.Pending = append(slices.Clip(p.loads.Pending), r)
	}
	p.results.Offer(future, func() { p.arrive(encode(p.read(&job{request: r}, p.assetMembers()))) })
	p.waiting[r] = func(root ecs.Entity, err error) {
		p.results.Withdraw(future)
		settle(root, err)
	}
	if !r.Outside || !p.journal.Playing() {
		p.queue = append(p.queue, r)
	}
	p.advance()
}

func (p *Plugin) advance() {
	if p.journal.Playing() {
		p.running = nil // the replay brings the results
	} else if p.running == nil && len(p.queue) > 0 {
		j, members := &job{request: p.queue[0]}, p.assetMembers()
		p.running = j
		p.journal.Go(loadCommand, func() []byte { return encode(p.read(j, members)) })
	}
}

func encode(command any) []byte {
	data, _ := json.Marshal(command) // it is made of strings, bytes and integers
	return data
}

// assetMembers returns the members that name files, also under no component.
func (p *Plugin) assetMembers() map[key]bool {
	members := map[key]bool{}
	for _, t := range p.r.Types() {
		for _, m := range t.Members() {
			if m.Type == assetType && m.Kind != registry.Method {
				members[key{t.Name, m.Name}], members[key{member: m.Name}] = true, true
			}
		}
	}
	return members
}

// read runs in the background. It leaves every mistake but a missing scene to be
// found by whoever makes the objects, who knows its line.
func (p *Plugin) read(j *job, members map[key]bool) arrival {
	a, seen := arrival{Request: j.request}, map[asset.ID]bool{j.Source: true, "": true}
	scenes, assets := []asset.ID{j.Source}, []asset.ID(nil)
	want := func(list *[]asset.ID, value any) {
		if name, _ := value.(string); !seen[asset.ID(name)] {
			seen[asset.ID(name)], *list = true, append(*list, asset.ID(name))
		}
	}
	for i := 0; i < len(scenes); i++ {
		text, err := p.app.Assets.Read(scenes[i])
		if err != nil {
			if i == 0 {
				a.Error = err.Error()
			}
			continue
		}
		a.Files = append(a.Files, file{scenes[i], text})
		d, err := p.parse(file{scenes[i], text})
		if err != nil {
			continue
		}
		p.parsed.Store(d.hash, d.root)
		d.root.Walk(func(n *scenefile.Node) {
			want(&scenes, n.Prefab)
			for _, e := range n.Entries {
				values, _ := e.Value.(map[string]any)
				for _, member := range e.Lines {
					if members[key{e.Key, member.Key}] {
						want(&assets, values[member.Key])
					}
				}
				if members[key{member: e.Key}] {
					want(&assets, e.Value)
				}
			}
		})
	}
	loading := p.app.Assets.Preload(assets...)
	j.assets.Store(loading)
	_ = loading.Wait() // an asset may be optional
	return a
}

func (p *Plugin) arrive(data []byte) {
	var a arrival
	if err := json.Unmarshal(data, &a); err != nil {
		p.app.Fail(fmt.Errorf("the record of a loaded scene is damaged: %w", err))
		return
	}
	r := a.Request
	if p.running != nil && p.running.request == r {
		p.running = nil
	}
	defer p.advance()
	same := func(other request) bool { return other == r }
	if p.queue = slices.DeleteFunc(p.queue, same); !r.Outside {
		if !slices.Contains(p.loads.Pending, r) {
			return // a restore has undone the asking
		}
		p.loads.Pending = slices.DeleteFunc(slices.Clone(p.loads.Pending), same)
	}
	root, err := p.accept(a)
	p.parsed.Clear()
	settle := p.waiting[r]
	if delete(p.waiting, r); settle != nil {
		settle(root, err)
	} else if err != nil {
		p.app.Log.Warn(err.Error())
	}
}

func (p *Plugin) accept(a arrival) (root ecs.Entity, err error) {
	if a.Error != "" {
		return root, errors.New(a.Error)
	}
	err = p.adopt(a.Files, func() (err error) {
		if a.Request.Switch {
			root, err = p.SwitchNow(a.Request.Source)
		} else {
			_, err = p.ready(a.Request.Source, nil)
		}
		return err
	})
	return root, err
}

// SwitchNow is [Plugin.Switch] without the wait: it reads what is not yet loaded
// before it returns.
func (p *Plugin) SwitchNow(source asset.ID) (ecs.Entity, error) {
	o, err := p.ready(source, nil)
	if err != nil {
		return ecs.Entity{}, err
	}
	root, err := p.replaceCurrent(func() (ecs.Entity, error) { return p.buildAt(o, CurrentPath) })
	if err == nil && p.editor.Switched != nil {
		p.editor.Switched()
	}
	return root, err
}

// replaceCurrent keeps the current scene until build has made another at its path.
func (p *Plugin) replaceCurrent(build func() (ecs.Entity, error)) (ecs.Entity, error) {
	old := p.Current()
	name, parent := p.r.Name(old), p.w.Parent(old)
	if !old.IsZero() {
		aside := name
		for !p.r.Child(parent, aside).IsZero() {
			aside += "~"
		}
		if err := p.r.Rename(old, aside); err != nil {
			return ecs.Entity{}, err
		}
	}
	root, err := build()
	if err != nil {
		if !old.IsZero() {
			err = errors.Join(err, p.r.Rename(old, name))
		}
		return root, err
	}
	p.w.Destroy(old)
	return root, nil
}
