package camera

import (
	"cmp"
	"errors"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/inside/inputx"
)

// The keys and the wheel act as drags of so many points.
const (
	pointsPerTravel = 10
	pointsPerSecond = 300
	pointsPerNotch  = 30
)

// bindControls leaves Alt out: a binding holds whatever else is down, so drags
// work with it, as in Maya, and without, where the window manager takes it.
func bindControls(v *input.View) error {
	for _, action := range [...]string{"look", "pan", "zoom", "reset"} {
		inputx.Adopt(v, action)
	}
	// A map that has only these is steering something else.
	for _, action := range [...]string{"left", "right", "up", "down"} {
		inputx.Adopt(v, action, "look", "pan", "zoom")
	}
	return errors.Join(
		v.Bind("look", "mouse:left"),
		v.Bind("pan", "mouse:middle", "shift&mouse:left", "shift&left", "shift&right", "shift&up", "shift&down"),
		v.Bind("zoom", "mouse:right", "ctrl&mouse:left"),
		v.Bind("reset", "space", "home"),
		v.Bind("left", "mouse:-x", "left"),
		v.Bind("right", "mouse:+x", "right"),
		v.Bind("up", "mouse:-y", "up"),
		v.Bind("down", "mouse:+y", "down"),
		v.Bind("closer", "wheel:up", "equal", "numadd"),
		v.Bind("farther", "wheel:down", "minus", "numsubtract"),
	)
}

// steer applies a frame's input, which took dt seconds.
func (r *rig) steer(m *Maya, in *input.View, v view, dt float32) {
	// Keys count for the frame if they were down in any part of it, so that a
	// tap in a slow frame does something.
	var keys geom.Vec2
	var keyMode mode
	var keyZoom float32
	for in.Next() {
		if in.Pressed("reset") {
			r.reset(m, v)
		}
		x, dx := axis(in, "left", "right")
		y, dy := axis(in, "up", "down")
		z, dz := axis(in, "farther", "closer")
		mode := modeOf(in)
		r.drag(m, mode, geom.V2(dx, dy).Mul(pointsPerTravel), v)
		r.drag(m, zooming, geom.V2(dz*pointsPerNotch, 0), v)
		if x != 0 || y != 0 {
			keys, keyMode = geom.V2(x, y), max(mode, looking)
		}
		if z != 0 {
			keyZoom = z
		}
	}
	points := pointsPerSecond * min(dt, longestFrame)
	r.drag(m, keyMode, keys.Mul(points), v)
	r.drag(m, zooming, geom.V2(keyZoom*points, 0), v)
}

func axis(in *input.View, negative, positive string) (level, travel float32) {
	n, p := in.State(negative), in.State(positive)
	return p.Level - n.Level, p.Travel - n.Travel
}

// A mode says what a drag does.
type mode uint8

const (
	idle mode = iota
	looking
	panning
	zooming
)

func modeOf(in *input.View) mode {
	switch {
	case in.Held("pan"):
		return panning
	case in.Held("zoom"):
		return zooming
	case in.Held("look"):
		return looking
	}
	return idle
}

func (r *rig) drag(m *Maya, mode mode, points geom.Vec2, v view) {
	if points == (geom.Vec2{}) {
		return
	}
	switch mode {
	case looking:
		m.orbit(points)
	case panning:
		m.pan(points, v)
	case zooming:
		m.zoom(points.X+points.Y, cmp.Or(r.home.Distance, v.fit(m.Radius)))
	case idle:
	}
}
