package audio

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/audio/internal/mixer"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/snapshot"
)

const (
	busRoot    = "/sys/buses"
	defaultBus = "effects"
	musicBus   = "music"
)

// Bus is the component of an object under /sys/buses, which mixes the sounds
// that name it and the buses under it. A game starts with effects, music and
// speech. Buses are no part of the simulation.
//
// When a new one is added, a zero Volume, ReverbTime, ReverbDamping, DuckVolume,
// DuckAttack or DuckRelease gets its default.
type Bus struct {
	Volume  float32 `doc:"The factor on its amplitude." min:"0" max:"10"`
	Muted   bool    `doc:"Whether it is silent, whatever its volume."`
	LowPass float32 `doc:"The hertz above which it falls by 12 dB an octave; 0 for no filter." min:"0" max:"22000"`

	Reverb        float32 `doc:"How loud its echoes are. At 1 they have the energy of the sound itself." min:"0" max:"10"`
	ReverbTime    float32 `doc:"Seconds in which the echoes fall by 60 dB." min:"0.1" max:"60"`
	ReverbDamping float32 `doc:"How much sooner their high notes die." min:"0" max:"1"`

	DuckedBy    string  `doc:"A bus that turns this one down while it sounds, as a path from /sys/buses."`
	DuckVolume  float32 `doc:"The further factor on its amplitude while it is ducked." min:"0" max:"1"`
	DuckAttack  float32 `doc:"Seconds in which it goes down." min:"0" max:"60"`
	DuckRelease float32 `doc:"Seconds in which it comes back." min:"0" max:"60"`

	filled bool // its zeros are meant
}

func (b Bus) withDefaults() Bus {
	if !b.filled {
		b.Volume, b.ReverbTime, b.ReverbDamping = cmp.Or(b.Volume, 1), cmp.Or(b.ReverbTime, 1.5), cmp.Or(b.ReverbDamping, 0.5)
		b.DuckVolume, b.DuckAttack, b.DuckRelease = cmp.Or(b.DuckVolume, 0.25), cmp.Or(b.DuckAttack, 0.05), cmp.Or(b.DuckRelease, 0.5)
		b.filled = true
	}
	return b
}

// Bus returns the bus at a path from /sys/buses, such as "music". The pointer is
// valid until the next structural change. A missing bus goes to [app.App.Fail],
// and the result is then one that nothing plays on.
func (p *Plugin) Bus(path string) *Bus {
	d := &p.desk
	d.root, _ = p.app.Registry.Lookup(busRoot)
	if e, ok := p.app.Registry.Deref(d.root, registry.Ref(path)); ok && d.components.Has(e) {
		return d.components.Get(e)
	}
	if d.first("Bus " + path) {
		p.app.Fail(errors.New("audio: " + d.missing(path)))
	}
	return new(Bus{}.withDefaults())
}

// A desk keeps each bus in a slot of the mixers. The master has the first.
type desk struct {
	app        *app.App
	components ecs.Map[Bus]
	all        *ecs.Query1[Bus]
	root       ecs.Entity

	buses  []mixer.Bus
	owners [mixer.Buses]ecs.Entity
	seen   [mixer.Buses]uint64  // the last survey that found the owner
	gains  [mixer.Buses]float32 // through to the output
	count  uint64               // of surveys

	lastPath string // the latest that slot was asked for in this frame
	lastSlot int
	warned   map[string]bool
	faults   map[ecs.Entity]string // those that audit has reported
	zones    zones
}

func (d *desk) open(a *app.App) error {
	d.app, d.components, d.warned, d.buses = a, ecs.NewMap[Bus](a.World), map[string]bool{}, make([]mixer.Bus, 1, mixer.Buses)
	snapshot.Local[Bus](a.Snapshots)
	d.all, d.faults = ecs.NewQuery1[Bus](a.World, ecs.IncludeLocal(), ecs.ReadOnly[Bus]()), map[ecs.Entity]string{}
	ecs.OnRemove(a.World, func(e ecs.Entity, _ *Bus, _ *ecs.Commands) { delete(d.faults, e) })
	ecs.OnAdd(a.World, func(_ ecs.Entity, b *Bus, _ *ecs.Commands) { *b = b.withDefaults() })
	const doc = "Under /sys/buses, mixes the sounds that name it and the buses under it."
	registry.Component[Bus](a.Registry).Doc(doc).Default(Bus{}.withDefaults())
	a.Registry.AddClass(registry.Class{Name: "Bus", Doc: doc, Components: []string{"Bus"}, Local: true})
	d.zones.open(a)
	var failures []error
	for _, name := range [...]string{defaultBus, musicBus, "speech"} {
		_, err := a.Registry.Create("Bus", busRoot+"/"+name, nil)
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

// survey reads the buses as they are in this frame. One that is gone keeps its
// slot and settings for as long as it can, so that its sounds fade out.
func (d *desk) survey(master float32, listener geom.Vec3) {
	d.count++
	d.buses[0].Volume, d.gains[0], d.lastPath = master, master, ""
	if d.root, _ = d.app.Registry.Lookup(busRoot); !d.root.IsZero() {
		d.seat(d.root, 0)
	}
	d.zones.find(d, listener)
	for i := 1; i < len(d.buses); i++ {
		if d.seen[i] != d.count {
			continue
		}
		b, to := *d.components.Read(d.owners[i]), &d.buses[i]
		d.zones.blend(&b, i)
		if to.Reverb = b.Reverb; b.Reverb > 0 { // else a tail rings out as it began
			to.ReverbTime, to.ReverbDamping = b.ReverbTime, b.ReverbDamping
		}
		to.LowPass, to.DuckedBy, to.DuckVolume, to.DuckAttack, to.DuckRelease = b.LowPass, 0, b.DuckVolume, b.DuckAttack, b.DuckRelease
		if b.DuckedBy != "" && !d.ducksItself(d.owners[i], &b) {
			to.DuckedBy = d.find(b.DuckedBy)
		}
	}
}

// seat gives slots to the buses under an object.
func (d *desk) seat(under ecs.Entity, parent int) {
	w := d.app.World
	for e := w.NextChild(under, ecs.Entity{}); !e.IsZero(); e = w.NextChild(under, e) {
		b := d.components.Read(e)
		if b == nil {
			d.seat(e, parent)
			continue
		}
		i := d.slotFor(e, parent)
		if i == 0 {
			d.warn(busRoot, func() string { return fmt.Sprintf("there are more buses than the limit of %d", mixer.Buses-1) })
			return
		}
		to := &d.buses[i]
		to.Parent, to.Depth, to.Volume = parent, d.buses[parent].Depth+1, b.Volume
		if b.Muted {
			to.Volume = 0
		}
		d.owners[i], d.seen[i], d.gains[i] = e, d.count, to.Volume*d.gains[parent]
		d.seat(e, i)
	}
}

// slotFor returns 0 if there is no room. A bus that has been moved gets another
// slot, so that its sounds cross-fade.
func (d *desk) slotFor(e ecs.Entity, parent int) (free int) {
	for i := 1; i < len(d.buses); i++ {
		if d.owners[i] == e && d.buses[i].Parent == parent {
			return i
		}
		if d.seen[i]+1 < d.count && (free == 0 || d.seen[i] < d.seen[free]) {
			free = i
		}
	}
	if len(d.buses) < mixer.Buses {
		d.buses = append(d.buses, mixer.Bus{})
		return len(d.buses) - 1
	}
	return free
}

// slot returns where a sound that names a bus is mixed.
func (d *desk) slot(path string) int {
	if path = cmp.Or(path, defaultBus); path != d.lastPath {
		d.lastPath, d.lastSlot = path, d.find(path)
	}
	return d.lastSlot
}

// find returns the master's slot for a bus that is missing.
func (d *desk) find(path string) int {
	if e, ok := d.app.Registry.Deref(d.root, registry.Ref(path)); ok {
		for i := 1; i < len(d.buses); i++ {
			if d.owners[i] == e && d.seen[i] == d.count {
				return i
			}
		}
	}
	d.warn(path, func() string { return d.missing(path) })
	return 0
}

func (d *desk) missing(path string) string {
	if _, err := d.app.Registry.FindFrom(d.root, path); err != nil {
		return fmt.Sprintf("there is no bus %q: %v", path, err)
	}
	return fmt.Sprintf("%q is not a Bus under %s", path, busRoot)
}

// first reports whether the log has yet to hear about something.
func (d *desk) first(about string) bool {
	const mostWarnings = 256
	if d.warned[about] || len(d.warned) >= mostWarnings {
		return false
	}
	d.warned[about] = true
	return true
}

func (d *desk) warn(about string, message func() string) {
	if d.first(about) {
		d.app.Log.Warn(message())
	}
}

// audit reports the buses that cannot work. That depends on where they are, and
// so may change with any move.
func (d *desk) audit() {
	d.root, _ = d.app.Registry.Lookup(busRoot)
	for c := range d.all.Chunks() {
		buses := d.all.Columns(c)
		for i, e := range c.Entities() {
			var fault string
			switch {
			case !d.under(e, d.root):
				fault = "nothing can play on a Bus here; create it under " + busRoot
			case d.ducksItself(e, &buses[i]):
				fault = "duckedBy names this bus or one that it feeds, so it would duck itself; name another"
			}
			if fault != "" && d.faults[e] != fault {
				d.faults[e] = fault
				d.app.Fail(fmt.Errorf("%s: %s", d.app.Registry.Describe(e), fault))
			}
		}
	}
}

func (d *desk) ducksItself(e ecs.Entity, b *Bus) bool {
	if b.DuckedBy == "" {
		return false
	}
	by, ok := d.app.Registry.Deref(d.root, registry.Ref(b.DuckedBy))
	return ok && d.under(e, by)
}

// under reports whether e is top or one of its descendants.
func (d *desk) under(e, top ecs.Entity) bool {
	for ; !e.IsZero(); e = d.app.World.Parent(e) {
		if e == top {
			return true
		}
	}
	return false
}
