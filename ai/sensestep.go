package ai

import (
	"errors"
	"math"

	"github.com/carina-engine/carina/ai/internal/near"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/systems"
)

// PerceptionKind says what has happened in a [Perception].
type PerceptionKind uint8

// The kinds of [Perception], which match the signals see, lose, hear and forgot.
const (
	Saw PerceptionKind = iota
	Lost
	Heard
	Forgot
)

// Perception is the event of a change in what a [Senses] knows.
type Perception struct {
	Kind     PerceptionKind
	Observer ecs.Entity
	Other    ecs.Entity // zero for a noise without a source; may have been destroyed
	Place    geom.Vec3  // where the other was last seen or heard
}

// senseState is the saved part of perception that is in no component.
type senseState struct {
	Rays   int // of sight in a tick; 0 is defaultSightRays
	Next   int // the observer with which the next tick's looks begin
	Noises []noise
}

// sensing is the working memory of perception.
type sensing struct {
	state     *senseState
	all       *ecs.Query1[Senses]
	observers []observer
	news      []Perception
	found     []near.Hit
	hits      []physics.Hit
	rays      int // cast in this tick
	ears      ears
}

// observer is a Senses that works, for the length of a tick's sensing.
type observer struct {
	*Senses
	entity ecs.Entity
}

var (
	errLocalSenses       = errors.New("the object is local, and AI is part of the simulation; put it on a simulated object")
	errNothingToRemember = errors.New("give an object, a place or both")
)

func (p *Plugin) sensesBusy() bool {
	return p.sensing.all.Count() > 0 || len(p.sensing.state.Noises) > 0
}

// sense is the system. Signals come last, since their handlers may do anything.
func (p *Plugin) sense(t systems.Tick) {
	k := &p.sensing
	k.observers, k.news, k.rays = k.observers[:0], k.news[:0], 0
	for e, s := range k.all.Each() {
		s.setDefaults()
		err := s.check()
		if err != nil && !s.reported {
			p.fail(e, "Senses", err)
		}
		if s.reported = err != nil; s.reported {
			continue
		}
		// The entity's index spreads the looks of a crowd over the period.
		period := max(uint64(math.Round(float64(s.LookEvery/t.Dt))), 1)
		if (t.Number+uint64(e.Index()))%period == 0 {
			s.rested = false
		}
		o := observer{s, e}
		p.fade(o, t.Dt)
		k.observers = append(k.observers, o)
	}
	p.lookAround()
	for _, o := range k.observers {
		p.notice(o, t.Dt)
	}
	p.hearNoises(t.Number)
	clear(k.observers)
	for _, n := range k.news {
		p.Perceptions.Send(n)
	}
	for _, n := range k.news {
		p.signalPerception(n)
	}
}

func (p *Plugin) perceive(kind PerceptionKind, o observer, m Memory) {
	p.sensing.news = append(p.sensing.news, Perception{kind, o.entity, m.Entity, m.Place})
}

// fade ages an observer's traces, and drops those that are too old or of the destroyed.
func (p *Plugin) fade(o observer, dt float32) {
	for i := len(o.held()) - 1; i >= 0; i-- {
		t := &o.traces[i]
		t.Age, t.glimpseAge = t.Age+dt, t.glimpseAge+dt
		if !t.inView {
			t.awareness = max(t.awareness-dt/o.MemoryTime, 0)
		}
		gone := !t.Entity.IsZero() && !p.app.World.Alive(t.Entity)
		if t.Seen && gone {
			p.perceive(Lost, o, t.Memory)
		}
		if t.known && (gone || !t.Seen && t.Age > o.MemoryTime) {
			p.perceive(Forgot, o, t.Memory)
			t.known = false
		}
		if gone || !t.known && !t.inView && t.awareness == 0 {
			o.drop(i)
		}
	}
}

// notice turns what has been in view for long enough into what is seen.
func (p *Plugin) notice(o observer, dt float32) {
	for i := range o.held() {
		t := &o.traces[i]
		if !t.inView || t.Seen {
			continue
		}
		if t.awareness = min(t.awareness+dt/o.NoticeTime, 1); t.awareness < 1 {
			continue
		}
		t.Memory, t.known = Memory{Entity: t.Entity, Place: t.glimpse, Age: t.glimpseAge, Seen: true}, true
		p.perceive(Saw, o, t.Memory)
	}
	o.sortTraces()
}

func (p *Plugin) signalPerception(n Perception) {
	r := p.app.Registry
	if !r.Heard(n.Observer) || !p.Senses.Has(n.Observer) {
		return
	}
	if !p.app.World.Alive(n.Other) {
		n.Other = ecs.Entity{}
	}
	signal := [...]string{Saw: "see", Lost: "lose", Heard: "hear", Forgot: "forgot"}[n.Kind]
	p.app.Fail(r.Emit(n.Observer, signal, n.Other, n.Place))
}
