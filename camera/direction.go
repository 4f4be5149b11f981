package camera

import (
	"encoding/binary"
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/systems"
)

// heading is where the active camera looked in the last frame, as a sample.
type heading struct {
	journal *journal.Journal
	bytes   [12]byte
	read    func() ([]byte, error)
}

var ahead = geom.V3(0, 0, -1)

func (h *heading) set(v geom.Vec3) {
	for i, x := range [...]float32{v.X, v.Y, v.Z} {
		binary.LittleEndian.PutUint32(h.bytes[4*i:], math.Float32bits(x))
	}
}

func (p *Plugin) openHeading() {
	h := &p.heading
	h.journal, h.read = journal.Of(p.app.World), func() ([]byte, error) { return h.bytes[:], nil }
	h.set(ahead)
	stage.Of(p.app.World).Keep(func() func() { return func() { h.set(ahead) } })
	p.app.Registry.Function("viewDirection()",
		"The direction in which the active camera looked in the last frame, of length 1. Ticks may steer by it, since replays record it.", p.ViewDirection)
}

func (p *Plugin) noteHeading(systems.Tick) {
	direction := ahead
	if e, ok := p.render.ActiveCamera(); ok {
		if v := p.scene.WorldOf(e).Vector(ahead).Normalize(); v.IsFinite() && v != (geom.Vec3{}) {
			direction = v
		}
	}
	p.heading.set(direction)
}

// ViewDirection returns the direction in world space in which the active camera
// looked in the last frame, or -Z without one. A view camera is no part of the
// simulation, so this is how a tick steers by it: the answer is recorded input.
// Any system may call it without declaring it.
func (p *Plugin) ViewDirection() geom.Vec3 {
	b, _ := p.heading.journal.Sample("camera.direction", p.heading.read)
	if len(b) != len(p.heading.bytes) {
		return ahead
	}
	lane := func(i int) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b[4*i:])) }
	return geom.V3(lane(0), lane(1), lane(2))
}
