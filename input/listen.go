package input

import (
	"fmt"
	"strings"

	"github.com/carina-engine/carina/registry"
)

// heardKind is the command that ends the simulation's oldest Listen, with a control or nothing.
const heardKind = "input.heard"

// ListenOptions narrow what [Player.Listen] waits for.
type ListenOptions struct {
	Only    string   `doc:"\"keyboard\" for keys and the mouse, or \"pad\" for gamepads and joysticks. By default any control will do."`
	Cancel  []string `doc:"The controls that give up; escape by default. An empty list has none."`
	Timeout float32  `doc:"Seconds of real time after which it gives up; 0 for never." min:"0"`
}

type listener struct {
	armed    bool
	player   uint8
	options  ListenOptions
	cancel   []binding
	deadline float64
	alone    control // a modifier that is down, and is the answer unless another key follows

	framed  *registry.Future[string]   // the armed one, if a frame asked
	done    []heard                    // frames', to be told in the next
	waiting []*registry.Future[string] // the simulation's, oldest first
}

type heard struct {
	future  *registry.Future[string]
	control string
}

// Listen waits for the next control that the player works, and gives its name,
// for [Player.Rebind]. With modifiers down, that is a chord. Until then the player's
// presses reach nothing else. The name is empty if the player cancels, the time
// runs out, or another Listen begins.
//
// A frame gets its answer in a frame, also in a pause. The simulation gets it
// between two ticks, as recorded input.
func (pl Player) Listen(options ListenOptions) (*registry.Future[string], error) {
	p, l := pl.plugin, &pl.plugin.listener
	p.mustBeOpen("Listen")
	if options.Only != "" && options.Only != "keyboard" && options.Only != "pad" {
		return nil, fmt.Errorf(`input: only is "keyboard" or "pad", not %.80q`, options.Only)
	}
	if options.Cancel == nil {
		options.Cancel = []string{"escape"}
	}
	cancel, err := parseSwitches(options.Cancel)
	if err != nil {
		return nil, err
	}
	future := &registry.Future[string]{}
	if p.journal.Simulating() {
		if l.waiting = append(l.waiting, future); p.journal.Playing() {
			return future, nil
		}
	}
	p.StopListening()
	l.armed, l.player, l.options, l.cancel, l.alone = true, pl.number, options, cancel, 0
	if l.deadline = p.ticks.now + float64(options.Timeout); !p.journal.Simulating() {
		l.framed = future
	}
	return future, nil
}

// StopListening ends any [Player.Listen] with an empty name.
func (p *Plugin) StopListening() { p.endListening("") }

func (p *Plugin) endListening(control string) {
	l := &p.listener
	if l.framed != nil {
		l.done = append(l.done, heard{l.framed, control})
	} else if l.armed {
		p.journal.Post(heardKind, []byte(control))
	}
	l.armed, l.framed = false, nil
}

func (l *listener) answer(control []byte) {
	if len(l.waiting) > 0 {
		future := l.waiting[0]
		l.waiting = l.waiting[1:]
		future.Settle(string(control), nil)
	}
}

// tellFrames gives frames their answers, and gives up when the time is over.
func (p *Plugin) tellFrames() {
	l := &p.listener
	if l.armed && l.options.Timeout > 0 && p.ticks.now >= l.deadline-slack {
		p.StopListening()
	}
	done := l.done
	l.done = nil
	for _, h := range done {
		h.future.Settle(h.control, nil)
	}
}

// hear reports whether the listener takes a down, an up or a turn of the wheel.
func (p *Plugin) hear(e Event) bool {
	l, c, d := &p.listener, e.on.control, e.on.device
	mine := p.seats.playersOf(d)>>l.player&1 != 0
	switch {
	case !l.armed:
		return false
	case e.kind == eventDown && among(l.cancel, e.on) && (mine || d == keyboard):
		p.StopListening()
	case !mine:
		return false
	case l.options.Only != "" && (l.options.Only == "keyboard") != (d == keyboard):
	case p.seats.isTwin(e.on):
	case e.kind == eventUp && c == l.alone:
		p.endListening(words().names[c])
	case e.kind == eventUp:
	case c.isModifier():
		l.alone = c
	case e.kind == eventWheel:
		best := wheelLeft
		for a := best; a <= wheelDown; a++ {
			if a.travel(e) >= best.travel(e) {
				best = a
			}
		}
		if best.travel(e) > 0 {
			p.endListening(p.chord(d) + best.name())
		}
	default:
		p.endListening(p.chord(d) + words().names[c])
	}
	return true
}

// chord returns the modifiers that are down, as they stand before a control.
func (p *Plugin) chord(d device) (prefix string) {
	for _, left := range [...]Key{KeyLeftControl, KeyLeftAlt, KeyLeftShift, KeyLeftSuper} {
		if d == keyboard && p.router.modifier(left) {
			prefix += strings.TrimPrefix(words().names[left], "left") + "&"
		}
	}
	return prefix
}
