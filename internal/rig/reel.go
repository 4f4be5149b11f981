package rig

import (
	"maps"
	"slices"

	"github.com/carina-engine/carina/internal/simd"
)

// playable is a clip as the kernels take it.
//
// Joints that share a block are given a key wherever any of them has one. That
// changes no curve, since a part of a line or of an arc is one too, and then one
// search and one kernel serve them all.
type playable struct {
	first  locals       // the rig at time 0, which has all that never changes
	reels  []reel       // the linear tracks
	others []timeline   // the rest that change, which are sampled one by one
	driven []Properties // by joint
	idle   []simd.Shares
	morphs []bool // by weight, whether it is driven

	motions []motion
	sways   []sway
}

// reel is rows that share their key times.
type reel struct {
	times []float32
	// The times are cut into equal buckets. A time in bucket i is at or after key
	// starts[i], and before key starts[i+1]+1.
	starts    []int32
	perSecond float32

	keys         []simd.Row // for each time, the rotations and then the other rows
	width        int        // rows at each time
	turns, moves []int32    // where those go in a pose
}

// strip is the linear tracks of one property of one block.
type strip struct {
	row   int
	lines []timeline // of one track each
	times []float32
}

// reelKeys is the most keys of one clip that are put on reels, where each may take
// eight times its own memory.
const reelKeys = 1 << 20

func (c *Clip) prepared() *playable {
	c.once.Do(c.prepare)
	return c.playing
}

func (c *Clip) prepare() {
	joints := c.rest.joints
	p := &playable{driven: make([]Properties, joints), idle: make([]simd.Shares, blocksOf(joints)), morphs: make([]bool, len(c.rest.weights))}
	p.first.set(&c.rest.locals)
	byRow, room := map[int]*strip{}, reelKeys
	for _, line := range c.timelines {
		line.sample(0, &p.first)
		others, smooth := timeline{times: line.times}, increases(line.times)
		for _, t := range line.tracks {
			p.note(&t, line.times)
			switch {
			case len(line.times) == 1:
			case t.property == Weights || t.curve != Linear || !smooth || len(line.times) > room:
				others.tracks = append(others.tracks, t)
			default:
				row, _ := placeOf(t.target, t.property)
				if room -= len(line.times); byRow[row] == nil {
					byRow[row] = &strip{row: row}
				}
				if !byRow[row].add(line.times, t) {
					others.tracks = append(others.tracks, t)
				}
			}
		}
		if others.tracks != nil {
			p.others = append(p.others, others)
		}
	}
	for joint, driven := range p.driven {
		for property := range p.idle[0] {
			p.idle[joint/simd.BlockJoints][property][joint%simd.BlockJoints] = float32(^driven >> property & 1)
		}
	}
	var strips []*strip
	for _, row := range slices.Sorted(maps.Keys(byRow)) {
		if s := byRow[row]; s.lines != nil {
			s.times, strips = distinct(s.times), append(strips, s)
		}
	}
	p.wind(strips)
	c.playing = p
}

func increases(times []float32) bool {
	for i := 1; i < len(times); i++ {
		if times[i] <= times[i-1] {
			return false
		}
	}
	return true
}

func distinct(times []float32) []float32 {
	slices.Sort(times)
	return slices.Clone(slices.Compact(times))
}

// add cuts a turn that is too wide for the kernel into four. It refuses a track whose
// keys are too close in time for that.
func (s *strip) add(times []float32, t track) bool {
	cut := times
	for i := 1; i < len(times) && t.property == Rotation; i++ {
		if quat(t.values[4*i-4:]).Dot(quat(t.values[4*i:])) >= simd.SlerpCosine {
			continue
		}
		from, step := times[i-1], (times[i]-times[i-1])/4
		if !(step > max(times[i], -from)/(1<<16)) {
			return false
		}
		if len(cut) == len(times) {
			cut = slices.Clone(times)
		}
		cut = append(cut, from+step, from+float32(2*step), from+float32(3*step))
	}
	s.times, s.lines = append(s.times, cut...), append(s.lines, timeline{times, []track{t}})
	return true
}

// wind puts all strips on one reel if that takes at most twice the memory, as it does
// when their keys are on the frames of one recording, and otherwise each on its own.
func (p *playable) wind(strips []*strip) {
	var all []float32
	for _, s := range strips {
		all = append(all, s.times...)
	}
	if apart, all := len(all), distinct(all); len(strips) > 0 && len(all)*len(strips) <= 2*apart {
		p.reels = append(p.reels, p.newReel(all, strips))
		return
	}
	for i, s := range strips {
		p.reels = append(p.reels, p.newReel(s.times, strips[i:i+1]))
	}
}

func (p *playable) newReel(times []float32, strips []*strip) reel {
	r := reel{times: times}
	for _, s := range strips {
		if s.lines[0].tracks[0].property == Rotation {
			r.turns = append(r.turns, int32(s.row))
		} else {
			r.moves = append(r.moves, int32(s.row), int32(s.row+1), int32(s.row+2))
		}
	}
	r.width = 4*len(r.turns) + len(r.moves)
	r.keys = make([]simd.Row, len(times)*r.width)
	next := [2]int{0, 4 * len(r.turns)}
	for _, s := range strips {
		width := s.lines[0].tracks[0].width
		at := &next[4-width]
		for key, time := range times {
			rows := r.keys[key*r.width+*at:][:width]
			copy(rows, p.first.rows[s.row:])
			for _, line := range s.lines {
				t := &line.tracks[0]
				v := t.value(locate(line.times, time))
				for i := range rows {
					rows[i][t.target%simd.BlockJoints] = v[i]
				}
			}
		}
		*at += width
	}
	r.index()
	return r
}

func (r *reel) index() {
	last := len(r.times) - 1
	if r.perSecond = float32(2*last) / (r.times[last] - r.times[0]); !(r.perSecond < 1e30) {
		r.perSecond = 0
	}
	r.starts = make([]int32, r.bucket(r.times[last])+2)
	for b, key := 0, 0; b < len(r.starts); b++ {
		for key+1 < last && r.bucket(r.times[key+1]) < b {
			key++
		}
		r.starts[b] = int32(key)
	}
}

func (r *reel) bucket(time float32) int {
	if b := (time - r.times[0]) * r.perSecond; b > 0 {
		return int(b)
	}
	return 0
}

// locate steps through a bucket's first keys without branching, since a crowd's
// scattered times would make the CPU guess wrongly. Few buckets have more.
func (r *reel) locate(time float32) moment {
	times := r.times
	if last := len(times) - 1; time >= times[last] {
		return moment{key: last}
	} else if !(time >= times[0]) {
		return moment{}
	}
	b := r.bucket(time)
	key := int(r.starts[b])
	key += int(bit(times[key+1] <= time))
	key += int(bit(times[key+1] <= time))
	if times[key+1] <= time {
		return search(times, time, key, int(r.starts[b+1])+1)
	}
	return moment{key: key, t: (time - times[key]) / (times[key+1] - times[key])}
}

// cue is the keys of a reel on either side of a time.
type cue struct {
	from, to int // in keys
	t        float32
}

func (r *reel) cue(time float32) cue {
	m := r.locate(time)
	return cue{m.key * r.width, min(m.key+1, len(r.times)-1) * r.width, m.t}
}

func (r *reel) sample(k simd.Kernels, m cue, pose []simd.Row) {
	from, to, turns := r.keys[m.from:], r.keys[m.to:], 4*len(r.turns)
	if turns > 0 {
		k.SlerpRows(pose, from, to, r.turns, m.t)
	}
	if len(r.moves) > 0 {
		k.LerpRows(pose, from[turns:], to[turns:], r.moves, m.t)
	}
}

func (line *timeline) sample(time float32, out *locals) {
	m := locate(line.times, time)
	for i := range line.tracks {
		t := &line.tracks[i]
		if t.property == Weights {
			t.evaluate(out.weights[t.target:][:t.width], m)
			continue
		}
		row, lane := placeOf(t.target, t.property)
		v := t.value(m)
		for n := range t.width {
			out.rows[row+n][lane] = v[n]
		}
	}
}

// sample gives the clip's rig at a time.
func (p *playable) sample(k simd.Kernels, time float32, out *locals) {
	out.set(&p.first)
	// Searches that follow one another wait for memory together.
	var cues [8]cue
	for left := p.reels; len(left) > 0; left = left[min(len(left), len(cues)):] {
		reels := left[:min(len(left), len(cues))]
		for i := range reels {
			cues[i] = reels[i].cue(time)
		}
		for i := range reels {
			reels[i].sample(k, cues[i], out.rows)
		}
	}
	for i := range p.others {
		p.others[i].sample(time, out)
	}
}
