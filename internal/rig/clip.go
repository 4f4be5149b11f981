package rig

import (
	"math"
	"slices"
	"sync"

	"github.com/carina-engine/carina/geom"
)

// Property is what a track drives.
type Property uint8

// The properties.
const (
	Position Property = iota // 3 numbers a key
	Rotation                 // 4 numbers a key
	Scale                    // 3 numbers a key
	Weights                  // a run of morph weights
)

// Curve is how a track gets from one key to the next.
type Curve uint8

// The curves, as glTF defines them.
const (
	Linear Curve = iota // rotations turn at a steady rate, the short way round
	Step
	Cubic // each key is an in-tangent, a value and an out-tangent
)

// Track is the keys of one property.
type Track struct {
	Target   int // a joint, or for Weights the first index in Rig.Weights
	Property Property
	Curve    Curve
	Times    []float32 // at least one, never decreasing
	Values   []float32
}

// Clip is an animation.
type Clip struct {
	Name     string  // as in the file, so perhaps empty or repeated
	Key      string  // unique: Name where that will do, or else like "#2"
	Duration float32 // the time of the last key

	tracks    []Track // as given
	timelines []timeline
	byJoint   map[int][]trackAt

	// What posing needs is worked out when the clip first plays.
	rest    *restPose
	once    sync.Once
	playing *playable
}

// timeline is the tracks that share their key times, and so one search. Most
// exporters give all the tracks of a clip the same times.
type timeline struct {
	times  []float32
	tracks []track
}

type track struct {
	target   int
	width    int // numbers in a value
	property Property
	curve    Curve
	values   []float32
}

func (r *Rig) newClip(name string, tracks []Track) *Clip {
	c := &Clip{Name: name, tracks: tracks, rest: r.prepared(), byJoint: map[int][]trackAt{}}
	// Times are told apart by their ends and length, and then compared.
	type outline struct {
		keys        int
		first, last float32
	}
	found := map[outline]int{}
	for _, in := range tracks {
		c.Duration = max(c.Duration, in.Times[len(in.Times)-1])
		t, times := newTrack(in)
		key := outline{len(times), times[0], times[len(times)-1]}
		i, ok := found[key]
		if !ok || !slices.Equal(c.timelines[i].times, times) {
			i, found[key] = len(c.timelines), len(c.timelines)
			c.timelines = append(c.timelines, timeline{times: times})
		}
		if t.property != Weights {
			c.byJoint[t.target] = append(c.byJoint[t.target], trackAt{int32(i), int32(len(c.timelines[i].tracks))})
		}
		c.timelines[i].tracks = append(c.timelines[i].tracks, t)
	}
	return c
}

// newTrack does once what sampling would otherwise do every frame.
func newTrack(in Track) (t track, times []float32) {
	t = track{in.Target, len(in.Values) / len(in.Times), in.Property, in.Curve, in.Values}
	times = in.Times
	if t.curve == Cubic {
		t.width /= 3
		return t, times
	}
	// Exporters bake every property of every joint, and most never change.
	if slices.Equal(t.values[t.width:], t.values[:len(t.values)-t.width]) {
		t.values, times = t.values[:t.width], []float32{0}
	}
	if t.property == Rotation {
		// Unit length, and each key on the same side as the one before.
		t.values = slices.Clone(t.values)
		var previous geom.Quat
		for key := range slices.Chunk(t.values, 4) {
			q := quat(key).Normalize()
			if q.Dot(previous) < 0 {
				q = geom.Quat{X: -q.X, Y: -q.Y, Z: -q.Z, W: -q.W}
			}
			key[0], key[1], key[2], key[3], previous = q.X, q.Y, q.Z, q.W, q
		}
	}
	return t, times
}

func vec3(v []float32) geom.Vec3 { return geom.Vec3{Z: v[2], Y: v[1], X: v[0]} }
func quat(v []float32) geom.Quat { return geom.Quat{W: v[3], Z: v[2], Y: v[1], X: v[0]} }

// Fit brings a time within the clip, which loops unless once. A time that is
// not a number becomes 0.
func (c *Clip) Fit(time float64, once bool) float64 {
	duration := float64(c.Duration)
	switch {
	case time >= 0 && time <= duration && (time < duration || once):
		return time
	case once && time > 0:
		return duration
	case once:
		return 0
	}
	if time = math.Mod(time, duration); time < 0 {
		time += duration
	}
	if !(time < duration) {
		return 0
	}
	return time
}
