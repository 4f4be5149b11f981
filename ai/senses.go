package ai

import (
	"cmp"
	"fmt"
	"math"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
)

const (
	mostMemories = 8
	longestSense = 1e6 // metres of any range, and seconds of any time
	mostHearing  = 100
	allFactions  = math.MaxUint32
)

// Senses lets its object see the objects that have a [Presence], hear noises,
// and remember up to 8 of them for a while. It looks the way the object faces.
// Its sizes are in metres whatever the object's scale.
//
// The zero value is a watchful adult. When one is added, each zero field that
// names a default takes it; [physics.None] stands for a real 0.
type Senses struct {
	SightRange float32 `doc:"How many metres it sees; by default 15. At 0 it is blind." min:"0"`
	SightAngle float32 `doc:"The full width of its cone of sight, in radians; by default 120 degrees." min:"0"`
	NearRange  float32 `doc:"Within so many metres of its eye it sees all round; by default 1." min:"0"`
	EyeHeight  float32 `doc:"How far its eye and ears are above its origin; by default 1.6."`
	NoticeTime float32 `doc:"The seconds for which something must be in view before it is seen." min:"0"`
	LookEvery  float32 `doc:"The seconds from one look to the next; by default 0.1." min:"0"`

	Hearing  float32 `doc:"Multiplies the radius of each noise; by default 1. At 0 it is deaf." min:"0"`
	Muffling float32 `doc:"The part of a noise's radius that is lost behind a collider; by default 0.5." min:"0" max:"1"`

	MemoryTime float32 `doc:"The seconds for which it remembers what it no longer sees or hears; by default 10." min:"0"`
	Notices    uint32  `doc:"The factions that it sees and hears; by default all." carina:",bits"`
	Blockers   uint32  `doc:"The collision layers that it cannot see through; by default all." carina:",bits"`

	traces [mostMemories]trace // the most pressing first
	count  uint8

	rested   bool // it has had the look that was last due
	complete bool // the defaults have been filled in
	reported bool // so has the fault that it has
}

// Memory is what a [Senses] knows of another object.
type Memory struct {
	Entity   ecs.Entity `doc:"Who it is; null for a noise without a source." carina:"node"`
	Place    geom.Vec3  `doc:"Where it was last seen or heard, in the world."`
	Velocity geom.Vec3  `doc:"How it moved between the last two looks at it; zero after a noise."`
	Age      float32    `doc:"The seconds since then."`
	Seen     bool       `doc:"Whether it is in sight now."`
	Heard    bool       `doc:"Whether the place comes from a noise."`
}

// trace is a memory, or the glimpse that may become one.
type trace struct {
	Memory
	awareness  float32   // from 0 to 1, at which what is in view is seen
	glimpse    geom.Vec3 // where the last look that found it did so
	glimpseAge float32
	inView     bool // at the last look
	known      bool // it has been seen, heard or told of
}

func (s *Senses) setDefaults() {
	if s.complete {
		return
	}
	s.complete = true
	s.SightRange, s.SightAngle = orDefault(s.SightRange, 15), orDefault(s.SightAngle, 2*math.Pi/3)
	s.NearRange, s.EyeHeight = orDefault(s.NearRange, 1), orDefault(s.EyeHeight, 1.6)
	s.Hearing, s.Muffling = orDefault(s.Hearing, 1), orDefault(s.Muffling, 0.5)
	s.LookEvery, s.MemoryTime = orDefault(s.LookEvery, 0.1), orDefault(s.MemoryTime, 10)
	s.Notices, s.Blockers = cmp.Or(s.Notices, allFactions), cmp.Or(s.Blockers, physics.AllLayers)
}

// senseRange returns an error unless a field's value is within its bounds.
func senseRange(name string, value, least, most float32) error {
	if value >= least && value <= most {
		return nil
	}
	return senseRangeError(name, value, least, most)
}

func senseRangeError(name string, value, least, most float32) error {
	return fmt.Errorf("%s is %v, but must be from %v to %v", name, value, least, most)
}

func (s *Senses) check() error {
	if !(s.SightAngle >= 0 && s.SightAngle <= 2*math.Pi) {
		return fmt.Errorf("sightAngle is %v, but is in radians and must be from 0 to 2π", s.SightAngle)
	}
	return cmp.Or(
		senseRange("sightRange", s.SightRange, 0, longestSense),
		senseRange("nearRange", s.NearRange, 0, longestSense),
		senseRange("eyeHeight", s.EyeHeight, -longestSense, longestSense),
		senseRange("noticeTime", s.NoticeTime, 0, longestSense),
		senseRange("lookEvery", s.LookEvery, 0, longestSense),
		senseRange("hearing", s.Hearing, 0, mostHearing),
		senseRange("muffling", s.Muffling, 0, 1),
		senseRange("memoryTime", s.MemoryTime, 0, longestSense),
	)
}

func (s *Senses) held() []trace { return s.traces[:min(s.count, mostMemories)] }

func (s *Senses) traceOf(other ecs.Entity) *trace {
	for i := range s.held() {
		if s.traces[i].Entity == other {
			return &s.traces[i]
		}
	}
	return nil
}

// Focus returns the memory that matters most: of what is in sight, that which
// has been so longest; or else the freshest.
func (s *Senses) Focus() (Memory, bool) {
	if s.count == 0 || !s.traces[0].known {
		return Memory{}, false
	}
	return s.traces[0].Memory, true
}

// Memories appends all that it remembers, in the order of [Senses.Focus].
func (s *Senses) Memories(dst []Memory) []Memory {
	for _, t := range s.held() {
		if t.known {
			dst = append(dst, t.Memory)
		}
	}
	return dst
}

// Recall returns its memory of an object.
func (s *Senses) Recall(other ecs.Entity) (Memory, bool) {
	if t := s.traceOf(other); t != nil && t.known {
		return t.Memory, true
	}
	return Memory{}, false
}

// Sees reports whether an object was in sight at the last look.
func (s *Senses) Sees(other ecs.Entity) bool {
	t := s.traceOf(other)
	return t != nil && t.Seen
}

// Awareness returns how near it is to seeing something, from 0 to 1. That rises
// over NoticeTime while something is in view, and falls over MemoryTime.
func (s *Senses) Awareness() (most float32) {
	for i := range s.held() {
		most = max(most, s.traces[i].awareness)
	}
	return most
}

// Remember tells it where an object is, as a comrade's shout would. It changes
// nothing if the object is in sight, or the place is not finite.
func (s *Senses) Remember(other ecs.Entity, place geom.Vec3) { s.learn(other, place, false) }

func (s *Senses) learn(other ecs.Entity, place geom.Vec3, heard bool) {
	if !place.IsFinite() {
		return
	}
	if t := s.admit(other); t != nil && !t.Seen {
		t.Memory, t.known = Memory{Entity: other, Place: place, Heard: heard}, true
		s.sortTraces()
	}
}

// Forget drops its memory of an object, without a signal.
func (s *Senses) Forget(other ecs.Entity) {
	for i := range s.held() {
		if s.traces[i].Entity == other {
			s.drop(i)
			return
		}
	}
}

// ForgetAll drops all its memories, without a signal.
func (s *Senses) ForgetAll() { s.traces, s.count = [mostMemories]trace{}, 0 }

func (s *Senses) drop(i int) {
	held := s.held()
	copy(held[i:], held[i+1:])
	held[len(held)-1], s.count = trace{}, uint8(len(held)-1)
}

// admit returns the trace of an object. A new one takes the place of the least
// pressing that is out of view; if there is none such, admit returns nil.
func (s *Senses) admit(other ecs.Entity) *trace {
	if t := s.traceOf(other); t != nil {
		return t
	}
	for i := mostMemories - 1; s.count >= mostMemories; i-- {
		if i < 0 {
			return nil
		} else if !s.traces[i].inView {
			s.drop(i)
		}
	}
	s.count++
	s.traces[s.count-1] = trace{Memory: Memory{Entity: other}}
	return &s.traces[s.count-1]
}

func (t *trace) outranks(o *trace) bool {
	switch {
	case t.known != o.known:
		return t.known
	case t.Seen || o.Seen:
		return !o.Seen
	}
	return t.Age < o.Age
}

// sortTraces keeps equals in their order, so that the focus does not flicker.
func (s *Senses) sortTraces() {
	held := s.held()
	for i := 1; i < len(held); i++ {
		for k := i; k > 0 && held[k].outranks(&held[k-1]); k-- {
			held[k], held[k-1] = held[k-1], held[k]
		}
	}
}
