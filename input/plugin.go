package input

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/systems"
)

// TickSystem takes a tick's actions from the [Source], in the TickInput stage.
const TickSystem = "input.tick"

// Plugin hands the player's actions to ticks and frames.
//
// In a system from the FrameUpdate to the FramePresent stage, Held and its kin
// answer for that frame, straight from the devices and also while the game is
// paused. Anywhere else they answer for the latest tick, whose actions are part
// of the simulation's snapshots. Any system may call them without declaring it.
// Asking about an action that was never bound is reported to [app.App.Fail].
type Plugin struct {
	app      *app.App
	channels map[string]channel
	bound    map[string]bool
	warned   map[string]bool // unknown actions that the service was asked about
	views    []*View
	mappings mappings
	scripts  scripts

	journal   *journal.Journal
	recording recording

	mu       sync.Mutex
	closed   bool            // the service is deleted
	waiting  []Event         // pushed and not yet collected
	reported map[string]bool // unknown actions
	events   []Event         // collected since the last frame

	source        Source
	frameSource   Source
	ticks, frames reader
	tick          *actions // a resource of the world
	frame         actions
	current       *actions

	tickPointer, framePointer pointer
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	p.app, p.reported, p.warned = a, map[string]bool{}, map[string]bool{}
	p.tick = ecs.Resource[actions](a.World)
	p.current, p.journal = p.tick, journal.Of(a.World)
	p.openRecording()
	p.register(a.Registry)
	p.registerService(a.Registry)
	a.Systems.Add(systems.FrameInput, "input.clock", func(t systems.Tick) { p.ticks.now += float64(t.RealDt) })
	a.Systems.Add(systems.TickInput, TickSystem, p.beginTick)
	a.Systems.Add(systems.FrameUpdate, "input.frame", p.beginFrame)
	a.Systems.Add(systems.FrameEnd, "input.end", func(systems.Tick) {
		p.current = p.tick
		p.scripts.runActive(a)
	})
	return nil
}

// Push adds what a device did, for the next tick and the next frame. Any
// goroutine may call it. It does nothing while /sys/servers/input is deleted.
func (p *Plugin) Push(events ...Event) {
	p.mu.Lock()
	if !p.closed {
		p.waiting = append(p.waiting, events...)
	}
	p.mu.Unlock()
}

// Bind makes controls work an action, in place of those that did. A control is
// a key ("w", "space", "shift"), a button ("mouse:left"), a direction of travel
// ("mouse:+x", "wheel:up") or a chord ("ctrl&s"). With none, the action exists
// but only a [Source] can work it. After an error nothing has changed.
//
// Controls from [Plugin.Map] stay. An action of a [View] is named with the
// view's prefix, as in "camera.look".
func (p *Plugin) Bind(action string, controls ...string) error {
	if v, name := p.viewOf(action); v != nil {
		return v.rebind(name, controls)
	}
	bindings, err := p.parse(action, controls)
	if err != nil {
		return err
	}
	p.bind(action, bindings, false)
	return nil
}

func (p *Plugin) bind(action string, bindings []binding, mapped bool) {
	// Asking about an unknown action is an error, so a replay must know this one.
	if !p.bound[action] && p.journal != nil && !p.journal.Simulating() {
		p.journal.Note(declareKind, []byte(action))
	}
	p.bound[action] = true
	p.ticks.bind(action, bindings, mapped)
	p.frames.bind(action, bindings, mapped)
}

func (p *Plugin) parse(action string, controls []string) ([]binding, error) {
	return parseBindings(p.names(), action, controls)
}

// names makes its table at the first use, since Bind may come before Open.
func (p *Plugin) names() map[string]channel {
	if p.channels == nil {
		p.channels, p.bound = channels(), map[string]bool{}
	}
	return p.channels
}

func (p *Plugin) viewOf(action string) (v *View, name string) {
	for _, v := range p.views {
		if name, ok := strings.CutPrefix(action, v.prefix); ok {
			return v, name
		}
	}
	return nil, ""
}

// SetSource makes ticks take their actions from s, or from the devices if s is
// nil. Frames and views still follow the devices.
func (p *Plugin) SetSource(s Source) { p.source = s }

// SetFrameSource is SetSource for what frames see. Views still follow the devices.
func (p *Plugin) SetFrameSource(s Source) { p.frameSource = s }

// Actions lists the game's actions in alphabetical order.
func (p *Plugin) Actions() []string { return slices.Sorted(maps.Keys(p.bound)) }

// Devices returns the Source that reads the keyboard and mouse, for another to
// record or add to.
func (p *Plugin) Devices() Source { return &p.ticks }

func (p *Plugin) collect() {
	p.mu.Lock()
	start := len(p.events)
	p.events, p.waiting = append(p.events, p.waiting...), p.waiting[:0]
	p.mu.Unlock()
	p.ticks.applyAll(p.events[start:])
	p.ticks.age()
	p.tickPointer.follow(p.events[start:])
	p.framePointer.follow(p.events[start:])
}

func (p *Plugin) beginTick(t systems.Tick) {
	p.collect()
	p.tickPointer.advance()
	source := p.source
	if source == nil {
		source = &p.ticks
	}
	p.current, p.ticks.sampled = p.tick, false
	if p.tick.advance(source, t.Number); p.journal.Sampling() {
		p.recordActions()
	}
	if !p.ticks.sampled {
		p.ticks.skip()
	}
}

func (p *Plugin) beginFrame(t systems.Tick) {
	p.collect()
	// A click in a pause menu must not fire a shot when the game resumes.
	if s := p.app.Systems; s.Paused() || s.TimeScale() == 0 {
		p.ticks.skip()
		p.tickPointer.clicked = false
	}
	p.framePointer.advance()
	p.frames.follow(p.events, p.ticks.now)
	if p.frameSource == nil {
		p.frame.advance(&p.frames, t.Number)
	} else {
		p.frame.advance(p.frameSource, t.Number)
		p.frames.skip()
	}
	p.scripts.reader.follow(p.events, p.ticks.now)
	for _, v := range p.views {
		v.beginFrame(p.events, p.ticks.now)
	}
	p.events, p.current = p.events[:0], &p.frame
}

// Held reports whether the action is down.
func (p *Plugin) Held(action string) bool { return p.about(action).held(action) }

// Pressed reports whether the action has just gone down, once for each press.
func (p *Plugin) Pressed(action string) bool { return p.about(action).pressed(action) }

// Released reports whether the action has just come up.
func (p *Plugin) Released(action string) bool { return p.about(action).released(action) }

// Value returns the action's level plus its travel. It is 1 for a held key,
// however many are held, and 0 for an idle action.
func (p *Plugin) Value(action string) float32 { return p.about(action).value(action) }

// Travel returns the part of the action's value that comes from the mouse or
// its wheel. That is a distance, which must not be multiplied by a time step.
func (p *Plugin) Travel(action string) float32 { return p.about(action).state(action).Travel }

// Axis returns the value of positive less that of negative.
func (p *Plugin) Axis(negative, positive string) float32 {
	return p.Value(positive) - p.Value(negative)
}

// about returns the actions to ask, having reported a misspelt one.
func (p *Plugin) about(action string) *actions {
	if !p.bound[action] {
		p.mu.Lock()
		first := !p.reported[action]
		p.reported[action] = true
		p.mu.Unlock()
		if first {
			p.app.Fail(fmt.Errorf("input: %w", p.check(action)))
		}
	}
	return p.current
}

func (p *Plugin) check(action string) error {
	if p.bound[action] {
		return nil
	}
	if v, _ := p.viewOf(action); v != nil {
		return fmt.Errorf("the action %q belongs to a view, which the game cannot read; bind one of your own", action)
	}
	if len(p.bound) == 0 {
		return fmt.Errorf("no action is named %q; bind it first", action)
	}
	return fmt.Errorf("no action is named %q%s", action, suggest.Hint(action, p.ticks.names()))
}
