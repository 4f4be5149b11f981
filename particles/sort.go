package particles

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

// sorting is a job: to copy billboards from the farthest to the nearest.
type sorting struct {
	from, to  []drawlist.Billboard
	keys      []uint32 // twice as many
	back      geom.Vec3
	far, span float32 // of the billboards, along back
}

// run is a radix sort in two passes, of depths that are rounded to two digits. The first orders
// the billboards' numbers, each beside its high digit, and only the second moves the billboards.
func (s *sorting) run() {
	const numberBits = 21 // of MaxCapacity, which leaves 11 for a digit
	var counts [2][1 << (32 - numberBits)]uint32
	n, bits := len(s.from), uint(32-numberBits)
	if n < 2048 {
		bits = 8 // so that summing the counts does not outweigh the rest
	}
	mask, last := uint32(1)<<bits-1, uint32(1)<<(2*bits)-1
	low, high, keys, order := counts[0][:mask+1], counts[1][:mask+1], s.keys[:n], s.keys[n:]
	scale := float32(last) / max(s.span, 1e-20)
	for i := range s.from {
		key := min(uint32(max(int32((s.from[i].Position.Dot(s.back)-s.far)*scale), 0)), last)
		keys[i] = key
		low[key&mask]++
		high[key>>bits]++
	}
	var lows, highs uint32
	for d := range low {
		low[d], lows = lows, lows+low[d]
		high[d], highs = highs, highs+high[d]
	}
	for i, key := range keys {
		order[low[key&mask]] = key>>bits<<numberBits | uint32(i)
		low[key&mask]++
	}
	// Finding each one's place first lets the billboards be read in order.
	for _, item := range order {
		keys[item&(1<<numberBits-1)] = high[item>>numberBits]
		high[item>>numberBits]++
	}
	for i, place := range keys {
		s.to[place] = s.from[i]
	}
}
