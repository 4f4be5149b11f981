package rig

// moment is a time as a place among keys.
type moment struct {
	key  int     // the last key at or before the time; the first, if none is
	t    float32 // how far towards the next key, and 0 if there is no way to go
	span float32 // seconds to the next key
}

func locate(times []float32, time float32) moment {
	last := len(times) - 1
	if time >= times[last] {
		return moment{key: last}
	}
	if !(time >= times[0]) {
		return moment{}
	}
	return search(times, time, 0, last)
}

// search is locate for a time from that of key lo up to, but before, that of key hi.
func search(times []float32, time float32, lo, hi int) moment {
	for hi-lo > 1 {
		if mid := (lo + hi) / 2; times[mid] <= time {
			lo = mid
		} else {
			hi = mid
		}
	}
	span := times[hi] - times[lo]
	return moment{lo, (time - times[lo]) / span, span}
}

// value returns a track's position, rotation or scale.
func (t *track) value(m moment) (v [4]float32) {
	t.evaluate(v[:t.width], m)
	if t.property != Rotation || t.curve != Cubic && (t.curve == Step || m.t == 0) {
		return v
	}
	q := quat(v[:]).Normalize()
	if t.curve == Linear {
		keys := t.values[4*m.key:]
		q = quat(keys).Slerp(quat(keys[4:]), m.t)
	}
	return [4]float32{q.X, q.Y, q.Z, q.W}
}

// evaluate interpolates each number of a value on its own.
func (t *track) evaluate(out []float32, m moment) {
	n := len(out)
	if t.curve == Cubic {
		t.hermite(out, m)
		return
	}
	a := t.values[n*m.key:]
	if t.curve == Step || m.t == 0 {
		copy(out, a)
		return
	}
	for i := range out {
		out[i] = a[i] + float32((a[n+i]-a[i])*m.t)
	}
}

func (t *track) hermite(out []float32, m moment) {
	n := len(out)
	v := t.values[(3*m.key+1)*n:] // value and out-tangent, then the next in-tangent and value
	if m.t == 0 {
		copy(out, v)
		return
	}
	s, r := m.t, 1-m.t
	arrive := float32(s * s * (1 + float32(2*r)))
	leaving, entering := m.span*s*r*r, -m.span*s*s*r
	for i := range out {
		out[i] = v[i] + float32((v[3*n+i]-v[i])*arrive) + float32(v[n+i]*leaving) + float32(v[2*n+i]*entering)
	}
}
