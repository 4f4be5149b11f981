package model

import (
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

const (
	// defaultFullRate is Plugin.FullRate at first.
	defaultFullRate = 0.08
	// longestHold is the most game time, in seconds, for which one pose is shown.
	longestHold = 0.14
	// slowestPace is the most frames for which it is.
	slowestPace = 8
)

// pacer keeps the poses of the models that are too small to need one in every frame.
type pacer struct {
	fullRate float32
	slowest  uint8     // in this frame
	holds    [2][]hold // by the entity's index, for simulated and for local ones
	matrices []geom.Affine
}

// hold is an entity's last pose.
type hold struct {
	entity      ecs.Entity
	file        *variant
	outline     uint64
	frame       uint64 // the last that showed it
	first, room int    // in matrices: its skins, and then its parts
	bounds      geom.Sphere
}

// begin is given the game time that the frame covers. In a pause, as when a clip is
// scrubbed, every pose is exact.
func (p *pacer) begin(fullRate, dt float32) {
	p.fullRate, p.slowest = fullRate, 1
	for dt > 0 && p.slowest < slowestPace && 2*float32(p.slowest)*dt <= longestHold {
		p.slowest *= 2
	}
}

func (p *pacer) forget() {
	clear(p.holds[0])
	clear(p.holds[1])
	p.matrices = p.matrices[:0]
}

// paceIn returns every how many frames a view needs a new pose of a model.
func (p *pacer) paceIn(g *drawlist.Gauge, model geom.Sphere) uint8 {
	if !(p.fullRate > 0) {
		return 1
	}
	halvings := g.Level(&model, p.fullRate, p.fullRate/2)
	if halvings == 2 {
		halvings += g.Level(&model, p.fullRate/4, 0)
	}
	return min(1<<halvings, p.slowest)
}

func (p *pacer) holdsOf(e ecs.Entity) *[]hold {
	if e.IsLocal() {
		return &p.holds[1]
	}
	return &p.holds[0]
}

// plan decides whether an actor is posed in this frame, and whether its pose is kept.
// Entities take turns, so that each frame has as much to do.
func (p *pacer) plan(a *actor, frame uint64) {
	if a.pace == 1 {
		return
	}
	holds, index := p.holdsOf(a.entity), a.entity.Index()
	if missing := index + 1 - len(*holds); missing > 0 {
		*holds = append(*holds, make([]hold, missing)...)
	}
	h := &(*holds)[index]
	if h.frame == frame { // another view shows another level of detail
		a.pace = 1
		return
	}
	// A pose from before a time out of view is of no use.
	fresh := h.frame == frame-1 && h.entity == a.entity && h.file == a.file && h.outline == a.outline
	a.held = fresh && (frame+uint64(index))&uint64(a.pace-1) != 0
	h.entity, h.file, h.outline, h.frame = a.entity, a.file, a.outline, frame
	if n := len(a.file.Rest.Skins) + len(a.file.Parts); n > h.room {
		h.first, h.room = len(p.matrices), n
		p.matrices = slices.Grow(p.matrices, n)[:h.first+n]
	}
}

// keep stores an actor's pose, with its parts and bounds in the model's space.
func (p *pacer) keep(a *actor) {
	h := &(*p.holdsOf(a.entity))[a.entity.Index()]
	kept := p.matrices[h.first:]
	copy(kept[copy(kept, a.posture.Skins):], a.posture.Parts)
	h.bounds = a.bounds
}

// recall is the reverse of keep.
func (p *pacer) recall(a *actor) {
	h := &(*p.holdsOf(a.entity))[a.entity.Index()]
	kept := p.matrices[h.first:]
	copy(a.posture.Parts, kept[copy(a.posture.Skins, kept):])
	a.bounds = h.bounds
}
