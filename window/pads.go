//go:build cgo

package window

import (
	"strconv"
	"strings"

	"github.com/carina-engine/carina/input"
)

// sticks are gamepads and joysticks, which have states and send no events.
type sticks interface {
	// read reports whether a device is in the slot.
	read(slot int, into *reading) bool
	name(slot int) string
}

// A reading is a device's state, in GLFW's order and ranges.
type reading struct {
	mapped     bool
	padButtons [15]bool
	padAxes    [6]float32 // two sticks, then two triggers that rest at -1
	axes       [9]float32
	buttons    [128]bool
	hats       [3]uint8
}

const hatUp, hatRight, hatDown, hatLeft = 1, 2, 4, 8

// pads turns readings into events.
type pads struct {
	push   func(input.Event)
	sticks sticks
	slots  [input.MaxPads]slot
	now    reading
	levels []float32
}

type slot struct {
	replaced bool // it was unplugged or plugged in since the last poll
	mapped   bool
	controls []input.Control // nil while the slot is empty
	levels   []float32       // as last pushed
	// GLFW gives 0, which is half way, for a trigger that the mapping lacks.
	hasTrigger [2]bool
}

// poll keeps pads at rest while the game is not heeding them. GLFW reads them
// whichever window has the focus.
func (p *pads) poll(heed bool) {
	for i := range p.slots {
		s := &p.slots[i]
		present := p.sticks.read(i, &p.now)
		if !present || s.replaced {
			p.unplug(i)
		}
		if !present {
			continue
		}
		if s.controls == nil || s.mapped != p.now.mapped {
			if s.mapped = p.now.mapped; s.controls == nil {
				s.controls = controlsOf(i)
				s.levels = make([]float32, len(s.controls))
			}
			p.push(input.PlugEvent(i, p.sticks.name(i), s.mapped))
		}
		if p.levels = s.appendLevels(p.levels[:0], &p.now); !heed {
			clear(p.levels)
		}
		for j, level := range p.levels {
			if level != s.levels[j] {
				s.levels[j] = level
				p.push(input.ControlEvent(s.controls[j], level))
			}
		}
	}
}

func (p *pads) unplug(i int) {
	if p.slots[i].controls != nil {
		p.push(input.UnplugEvent(i))
	}
	p.slots[i] = slot{}
}

func (p *pads) unplugAll() {
	for i := range p.slots {
		p.unplug(i)
	}
}

// controlsOf lists a slot's controls in the order of appendLevels.
func controlsOf(slot int) (all []input.Control) {
	add := func(kind, name string) {
		c, err := input.FindControl(kind + strconv.Itoa(slot) + ":" + name)
		if err != nil {
			panic(err)
		}
		all = append(all, c)
	}
	for name := range strings.FieldsSeq(`a b x y leftbumper rightbumper back start guide leftthumb rightthumb up right down left
		-leftx +leftx -lefty +lefty -rightx +rightx -righty +righty lefttrigger righttrigger`) {
		add("pad", name)
	}
	for _, letter := range "xyzrstuvwabcdef" {
		add("joy", "-"+string(letter))
		add("joy", "+"+string(letter))
	}
	for i := range len(reading{}.buttons) {
		add("joy", "btn"+strconv.Itoa(i))
	}
	return all
}

func (s *slot) appendLevels(levels []float32, r *reading) []float32 {
	for _, down := range r.padButtons {
		levels = append(levels, float32(oneIf(down)))
	}
	for _, x := range r.padAxes[:4] {
		levels = append(levels, max(-x, 0), max(x, 0))
	}
	for i, x := range r.padAxes[4:] {
		s.hasTrigger[i] = s.hasTrigger[i] || x != 0
		levels = append(levels, (x+1)/2*float32(oneIf(s.hasTrigger[i] && r.mapped)))
	}
	for _, x := range r.axes {
		levels = append(levels, max(-x, 0), max(x, 0))
	}
	for _, hat := range r.hats {
		for _, way := range [...]uint8{hatLeft, hatRight, hatUp, hatDown} {
			levels = append(levels, float32(oneIf(hat&way != 0)))
		}
	}
	for _, down := range &r.buttons {
		levels = append(levels, float32(oneIf(down)))
	}
	return levels
}
