package main

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

// The creature's colours are light, so that a tint shows on them.
const (
	fur   rgb = 0xb9a2f2
	spots rgb = 0x8a6fd6
	cream rgb = 0xfff4e0
	ink   rgb = 0x2a2140
)

// critter is the creature while it is being built.
type critter struct {
	*figure
	body, head, tail int
	ear, front, hind [2]int // left, right
}

// creature is a round, long-eared animal. It is drawn by the hundred, so it
// has few triangles and its details are painted on.
func creature() ([]byte, error) {
	c := critter{figure: newFigure("Creature", 256)}
	furry, dark, pale := c.atlas.swatch(fur), c.atlas.swatch(spots), c.atlas.swatch(cream)
	c.body = c.joint("body", noParent, 0, 0.34, -0.03)
	c.head = c.joint("head", c.body, 0, 0.42, 0.18)
	c.tail = c.joint("tail", c.body, 0, 0.4, -0.27)
	body, head, tail := on(c.body), on(c.head), on(c.tail)

	c.add(shape{
		at: c.joints[c.body].at, turn: geom.Euler(math.Pi/2, 0, 0), sides: 8,
		rings: ball(6, 0.2, 0.32, 0.18, body, c.atlas.globe(0.5, 0.375, coat)),
	})
	c.add(shape{at: geom.V3(0, 0.51, 0.29), sides: 12, rings: ball(6, 0.22, 0.185, 0.2, head, c.atlas.globe(0, 0.5, face))})
	c.add(shape{at: c.joints[c.tail].at, turn: geom.Euler(-0.75, 0, 0), sides: 6, rings: []ring{
		{-0.04, 0.03, 0.03, body, furry},
		{0.14, 0.095, 0.095, tail, patch{}},
		{0.25, 0.08, 0.08, tail, pale},
		{0.38, 0, 0, tail, patch{}},
	}})
	for i, s := range sides() {
		c.ear[i] = c.joint("ear"+s.suffix, c.head, s.x*0.11, 0.63, 0.26)
		c.add(shape{at: c.joints[c.ear[i]].at, turn: geom.Euler(-0.15, 0, -s.x*0.45), sides: 4, rings: []ring{
			{-0.03, 0.085, 0.05, head, furry},
			{0.13, 0.085, 0.04, on(c.ear[i]), dark},
			{0.25, 0, 0, on(c.ear[i]), patch{}},
		}})
		c.front[i] = c.leg("front"+s.suffix, s.x*0.105, 0.11, furry, pale)
		c.hind[i] = c.leg("hind"+s.suffix, s.x*0.11, -0.18, furry, pale)
	}
	c.clips = []clip{{name: "Walk", seconds: 0.7, pose: c.walk}}
	return c.glb()
}

func (c *critter) leg(name string, x, z float32, upper, paw patch) int {
	joint := c.joint(name, c.body, x, 0.27, z)
	c.add(shape{at: geom.V3(x, 0, z), sides: 5, rings: []ring{
		{0, 0, 0, on(joint), paw},
		{0.01, 0.062, 0.07, on(joint), patch{}},
		{0.09, 0.055, 0.058, on(joint), upper},
		{0.32, 0.07, 0.08, binding{joint, c.body}, patch{}},
	}})
	return joint
}

// coat paints the body, a ball tipped forward so that its +Z is the belly.
func coat(d geom.Vec3) rgb {
	switch {
	case d.Z > 0.45:
		return cream
	case d.Z < -0.3+0.5*abs(sin(d.Y*7.5)) && abs(sin(d.Y*7.5)) > 0.75 && abs(d.Y) < 0.8:
		return spots
	}
	return fur
}

func face(d geom.Vec3) rgb {
	x, y := abs(d.X), d.Y
	switch {
	case d.Z < 0:
		return fur
	case oval(x-0.4, y-0.17, 0.05, 0.06):
		return 0xffffff
	case oval(x-0.43, y-0.08, 0.14, 0.2), oval(x, y+0.13, 0.1, 0.065):
		return ink
	case y < -0.27 && oval(x-0.09, y+0.25, 0.12, 0.12) && !oval(x-0.09, y+0.24, 0.085, 0.085):
		return ink
	case oval(x-0.64, y+0.25, 0.13, 0.08):
		return blush
	case oval(x, y+0.5, 0.75, 0.48):
		return cream
	}
	return fur
}

// walk is a trot, in which diagonal legs move together.
func (c *critter) walk(t float32, j []motion) {
	j[c.body] = motion{turn: geom.V3(0, 0.05*sin(t), 0.05*cos(t)), move: geom.V3(0, 0.012*cos(2*t)-0.01, 0)}
	j[c.head].turn = geom.V3(0.06*sin(2*t), -0.08*sin(t), -0.09*cos(t))
	j[c.tail].turn = geom.V3(0.1*sin(2*t-1), 0, 0.45*sin(t-0.8))
	step := func(sign float32) motion {
		// A leg has no knee, so it clears the ground by drawing up.
		return motion{turn: geom.V3(-0.6*sign*sin(t), 0, 0), move: geom.V3(0, 0.05*max(0, sign*cos(t)), 0)}
	}
	for i, s := range sides() {
		j[c.front[i]], j[c.hind[i]] = step(s.x), step(-s.x)
		j[c.ear[i]].turn = geom.V3(0.15*sin(2*t-1.2), 0, -s.x*0.12*sin(2*t-0.6))
	}
}
