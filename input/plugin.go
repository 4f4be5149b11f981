package input

import (
	"slices"
	"sync"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/systems"
)

// TickSystem takes a tick's actions from the [Source], in the TickInput stage.
const TickSystem = "input.tick"

// Plugin hands the players' actions to ticks and frames. Where a method is also
// one of [Player], it is for the first player.
//
// In a system from the FrameUpdate to the FramePresent stage, Held and its kin
// answer for that frame, straight from the devices and also while the game is
// paused. Anywhere else they answer for the latest tick, whose actions are part
// of the simulation's snapshots. Any system may call them without declaring it.
// Asking about an action that was never bound is reported to [app.App.Fail].
//
// All other methods but Push are for a system that runs alone. What they tell a
// tick is recorded input.
type Plugin struct {
	app      *app.App
	table    map[string]*action
	vectors  map[string]bool // names whose four parts are in the table
	dirty    bool            // the readers' wiring is out of date
	warned   map[string]bool // unknown actions that the service was asked about
	views    []*View
	mappings mappings
	scripts  scripts
	files    mapFiles
	choices  choices
	stack    stack
	seats    seats
	listener listener

	stage     *stage.Stage
	journal   *journal.Journal
	recording recording

	mu       sync.Mutex
	closed   bool            // the service is deleted
	waiting  []Event         // pushed and not yet collected
	reported map[string]bool // unknown actions

	host   hostLink
	router router
	events []Event // that have reached the game since the last frame

	source        Source
	frameSource   Source
	ticks, frames reader
	tick          *actions // a resource of the world
	frame         actions
	current       *actions

	tickPointer, framePointer pointer
	pointerMode               PointerMode
	pointerLent               bool
	tickText, frameText       typing
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	p.app, p.reported, p.warned = a, map[string]bool{}, map[string]bool{}
	p.mappings = mappings{all: map[string][]binding{}, order: map[string]int{}}
	p.tick = ecs.Resource[actions](a.World)
	p.current, p.journal = p.tick, journal.Of(a.World)
	p.stage = stage.Of(a.World)
	p.router.stage = p.stage
	p.stage.Keep(p.keep)
	p.openRecording()
	p.openContexts()
	p.openSignals()
	p.openText()
	p.journal.Handle(heardKind, p.listener.answer)
	p.register(a.Registry)
	p.registerService(a.Registry)
	a.Systems.Add(systems.FrameInput, "input.clock", func(t systems.Tick) {
		p.ticks.now += float64(t.RealDt)
		p.frames.now, p.scripts.reader.now = p.ticks.now, p.ticks.now
		p.reloadMaps()
	})
	a.Systems.Add(systems.TickInput, TickSystem, p.beginTick)
	a.Systems.Add(systems.FrameUpdate, "input.frame", p.beginFrame)
	a.Systems.Add(systems.FrameEnd, "input.end", func(systems.Tick) {
		p.current = p.tick
		p.scripts.runActive(a)
		p.host.show(p.shownPointerMode())
	})
	return nil
}

// Push adds what a device did, for the next tick and the next frame. Any
// goroutine may call it. While /sys/servers/input is deleted, it only notes which
// pads are plugged in.
func (p *Plugin) Push(events ...Event) {
	p.mu.Lock()
	for _, e := range events {
		if !p.closed || e.isPlug() {
			p.waiting = append(p.waiting, e)
		}
	}
	p.mu.Unlock()
}

// SetSource makes ticks take their actions from s, or from the devices if s is
// nil. Frames and views still follow the devices.
func (p *Plugin) SetSource(s Source) { p.source = s }

// setFrameSource is SetSource for what frames see. Views still follow the devices.
func (p *Plugin) setFrameSource(s Source) { p.frameSource = s }

// DeviceSource returns the Source that reads the devices, for another to record
// or add to. It serves ticks and frames alike.
func (p *Plugin) DeviceSource() Source { return deviceSource{p} }

type deviceSource struct{ *Plugin }

func (s deviceSource) AppendStates(states []State, tick uint64) []State {
	if s.inFrame() {
		return s.frames.AppendStates(states, tick)
	}
	return s.ticks.AppendStates(states, tick)
}

func (p *Plugin) inFrame() bool { return p.current == &p.frame }

// collect hands what was pushed to all who read it.
func (p *Plugin) collect() {
	r := &p.router
	p.mu.Lock()
	r.pushed, p.waiting = p.waiting, r.pushed[:0]
	p.mu.Unlock()
	// Interceptors and listeners are no part of the simulation, even in a tick.
	was := p.journal.SetSimulating(false)
	p.settle()
	p.deafen()
	for i, e := range r.pushed {
		if r.postponed {
			p.mu.Lock()
			p.waiting = slices.Insert(p.waiting, 0, r.pushed[i:]...)
			p.mu.Unlock()
			break
		}
		p.route(e)
	}
	p.journal.SetSimulating(was)
	p.ticks.age()
	p.frames.age()
	p.scripts.reader.age()
}

// deliver gives the game an event that nothing has taken.
func (p *Plugin) deliver(e Event) {
	if p.deafen(); p.router.deaf && e.kind < eventGamepad {
		p.router.strayed = p.router.strayed || e.kind == eventPointer
		return
	} else if r := &p.router; r.strayed && e.kind == eventDown && e.on.control.isMouse() {
		p.deliver(PointerEvent(r.pointer.X, r.pointer.Y))
	} else if e.kind == eventPointer {
		corner := p.stage.Corner()
		e.x, e.y, r.strayed = e.x-corner.X, e.y-corner.Y, false
	}
	p.router.serial++
	e.serial = p.router.serial
	p.events = append(p.events, e)
	p.ticks.apply(e)
	p.frames.apply(e)
	p.scripts.reader.apply(e)
	p.tickPointer.follow(e)
	p.framePointer.follow(e)
}

func (p *Plugin) sample(into *actions, devices *reader, source Source, tick uint64) {
	if source == nil {
		source = devices
	}
	p.current, devices.sampled = into, false
	if into.advance(source, tick); !devices.sampled {
		devices.skip()
	}
}

func (p *Plugin) beginTick(t systems.Tick) {
	p.collect()
	p.tickPointer.advance()
	p.tickText.advance()
	if p.sample(p.tick, &p.ticks, p.source, t.Number); p.journal.Sampling() {
		p.recordActions()
	}
}

func (p *Plugin) beginFrame(t systems.Tick) {
	p.collect()
	// A click in a pause menu must not fire a shot when the game resumes.
	if s := p.app.Systems; s.Paused() || s.TimeScale() == 0 || p.stage.Mode != stage.Running {
		p.ticks.skip()
		p.tickText.waiting, p.tickPointer.clicked = p.tickText.waiting[:0], false
	}
	p.framePointer.advance()
	p.frameText.advance()
	p.sample(&p.frame, &p.frames, p.frameSource, t.Number)
	for _, v := range p.views {
		v.beginFrame(p.events, p.ticks.now)
	}
	p.events = p.events[:0]
	p.tellFrames()
}
