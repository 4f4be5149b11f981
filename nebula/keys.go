package nebula

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

// moment is an animator at its channel's present value.
type moment struct {
	*state
	time float64
	loop bool
}

// sample returns the value of one list of keys. As in Nebula, each list loops by
// its own last key, and one without two keys, or without length, does nothing.
func (m moment) sample(f *field, layer string) (v [4]float64, ok bool) {
	var last *setting
	count := 0
	for i := range m.Items {
		if k := &m.Items[i]; k.Field == f.name && k.Key == layer {
			last, count = k, count+1
		}
	}
	if count < 2 || last.Numbers[0] <= 0 {
		return v, false
	}
	time, length := m.time, last.Numbers[0]
	if m.loop {
		time = math.Mod(math.Mod(time, length)+length, length)
	}
	var from, to []float64
	for i := range m.Items {
		if k := &m.Items[i]; k.Field == f.name && k.Key == layer {
			if to = k.Numbers; to[0] > time {
				break
			}
			from = to
		}
	}
	if from == nil || to[0] <= time {
		copy(v[:], to[1:])
		return v, true
	}
	share := (time - from[0]) / (to[0] - from[0])
	if f == quatKeys {
		q := quatAt(from[1:]).Slerp(quatAt(to[1:]), float32(share))
		return [4]float64{float64(q.X), float64(q.Y), float64(q.Z), float64(q.W)}, true
	}
	for i := range len(to) - 1 {
		v[i] = from[i+1] + float64((to[i+1]-from[i+1])*share)
	}
	return v, true
}

func quatAt(v []float64) geom.Quat {
	return geom.Quat{X: float32(v[0]), Y: float32(v[1]), Z: float32(v[2]), W: float32(v[3])}.Normalize()
}

func vec3(v [4]float64) geom.Vec3 { return geom.V3(float32(v[0]), float32(v[1]), float32(v[2])) }

// text returns a setting's text, or its default, without allocating.
func (s settings) text(f *field) string {
	if i := s.index(f, ""); i >= 0 {
		return s[i].Text
	}
	return f.text
}

// point returns a setting of three numbers whose default is zero, without allocating.
func (s settings) point(f *field) geom.Vec3 {
	if i := s.index(f, ""); i >= 0 {
		return s[i].vector()
	}
	return geom.Vec3{}
}
