package input

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/suggest"
)

// A View is a set of actions for a view camera or a tool. They have names of
// their own, follow the devices while the game is paused or replayed, and never
// reach the simulation. They are in the context "game", so a menu blocks them.
//
// A frame system steps through what happened with [View.Next], so that a drag
// counts from its press to its release exactly, however slow the frame.
type View struct {
	plugin  *Plugin
	prefix  string
	owner   *View // of the actions; itself, unless this is one player's
	player  int8  // or everyone
	reader  reader
	actions actions
	events  []Event // of this frame
	next    int     // the first of them that is not yet applied
	stepped bool    // in this frame
}

// NewView returns an empty view, which all devices work. [Plugin.Bind] reaches
// its actions as the name, a dot and the action. It panics if the name is taken.
func (p *Plugin) NewView(name string) *View {
	v := &View{plugin: p, prefix: name + ".", player: everyone}
	if p.viewOf(v.prefix) != nil {
		panic(fmt.Sprintf("input: there is a view named %q already; choose another name", name))
	}
	v.owner, p.views = v, append(p.views, v)
	return v
}

// Player returns a view of the same actions as one player works them.
func (v *View) Player(number int) *View {
	p, player := v.plugin, int8(v.plugin.Player(number).number)
	for _, other := range p.views {
		if other.owner == v.owner && other.player == player {
			return other
		}
	}
	one := &View{plugin: p, prefix: v.prefix, owner: v.owner, player: player}
	p.views, p.dirty = append(p.views, one), true
	return one
}

func (p *Plugin) viewOf(action string) *View {
	for _, v := range p.views {
		if strings.HasPrefix(action, v.prefix) {
			return v.owner
		}
	}
	return nil
}

// Bind is [Plugin.Bind] for an action of the view.
func (v *View) Bind(action string, controls ...string) error {
	all, err := parseBindings(v.prefix+action, controls)
	if err != nil {
		return fmt.Errorf("input: %w", err)
	}
	v.plugin.bind(all)
	return nil
}

// An adoption lets a view's action follow the mappings of a plain name.
type adoption struct {
	name string
	when []string
}

// adopt makes an action of the view follow what mapControl gives the same name
// without the prefix, as Nebula's tools expect. Those mappings replace its
// controls, and the view's other actions give way to them. If further names are
// given, that holds only while one of those is mapped too.
func (v *View) adopt(action string, when ...string) {
	v.plugin.declare(v.prefix + action).adoption = &adoption{action, when}
	v.plugin.dirty = true
}

func (a *adoption) mappings(all map[string][]binding) []binding {
	if a == nil || len(a.when) > 0 && !slices.ContainsFunc(a.when, func(name string) bool { return all[name] != nil }) {
		return nil
	}
	return all[a.name]
}

// adopted returns what works an action of the view in place of its own controls.
func (v *View) adopted(a *action, own []binding) []binding {
	all := v.plugin.mappings.all
	if mapped := a.adoption.mappings(all); mapped != nil {
		return mapped
	} else if len(all) == 0 {
		return own
	}
	own = slices.Clone(own)
	for _, other := range v.plugin.table {
		if taken := other.adoption.mappings(all); other.view == v {
			own = slices.DeleteFunc(own, func(b binding) bool {
				return slices.ContainsFunc(taken, func(mapped binding) bool { return mapped.overlaps(b.channel) })
			})
		}
	}
	return own
}

func (v *View) check(action string) error {
	if a := v.plugin.table[action]; a != nil {
		return nil
	}
	names := slices.DeleteFunc(slices.Collect(maps.Keys(v.plugin.table)), func(name string) bool { return !strings.HasPrefix(name, v.prefix) })
	return fmt.Errorf("no action is named %q%s", action, suggest.Hint(action, names))
}

func (v *View) rewire(names []string) {
	p, player, devices := v.plugin, uint8(0), allDevices
	if v.player != everyone {
		player, devices = uint8(v.player), p.seats.devicesOf(uint8(v.player))
	}
	all := p.wire(names, v.owner, player, devices)
	for i := range all {
		all[i].name, all[i].player = all[i].name[len(v.prefix):], 0
	}
	v.reader.rewire(all, p.router.serial)
}

func (v *View) beginFrame(events []Event, now float64) {
	// What nobody stepped through still tells which keys are down.
	v.reader.applyAll(v.events[v.next:])
	v.reader.age()
	v.reader.skip()
	v.reader.now = now
	v.events, v.next, v.stepped = append(v.events[:0], events...), 0, false
}

// Next moves to the next stretch of this frame in which no key or button
// changes, and reports whether there is one. Every frame has at least one, and
// the last leaves the view as the devices are now.
func (v *View) Next() bool {
	if !v.reader.behind() {
		if v.stepped && v.next == len(v.events) {
			return false
		}
		for start := v.next; v.next < len(v.events) && (v.next == start || v.events[v.next].isTravel() || v.events[v.next].kind == eventLevel); v.next++ {
			v.reader.apply(v.events[v.next])
		}
		if v.next == len(v.events) {
			v.reader.age()
		}
	}
	v.stepped = true
	v.actions.advance(&v.reader, 0)
	return true
}

// State returns what the action does in this stretch: zero if it is idle.
func (v *View) State(action string) State { return v.actions.state(0, action) }

// Held reports whether the action is down in this stretch.
func (v *View) Held(action string) bool { return v.actions.held(0, action) }

// Pressed reports whether this stretch began with the action's going down.
func (v *View) Pressed(action string) bool { return v.actions.pressed(0, action) }

// Vector returns a 2D action's level in this stretch, and its travel.
func (v *View) Vector(action string) (level, travel geom.Vec2) { return v.actions.vector(0, action) }
