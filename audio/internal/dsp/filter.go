package dsp

import (
	"math"
	"sync"

	"github.com/carina-engine/carina/geom"
)

// MostTaps is the length of the longest Filter.
const MostTaps = 256

// The short filter has so many phases that it can take the nearest.
const (
	shortPhases = 1024
	halfPhase   = 1 << 32 / shortPhases / 2
)

// A Filter is a table of weights for each fraction of a frame.
type Filter struct {
	taps, phases int
	// For each phase and each Lanes taps, the weights. In all but the short
	// filter their change towards the next phase follows, over 2^24.
	table   []float32
	fastest uint64 // the highest step that it keeps free of audible aliases
}

// Lead returns how many taps lie before the frame that is being read.
func (f *Filter) Lead() int { return f.taps/2 - 1 }

// Span returns how many frames Resample reads in order to make n.
func (f *Filter) Span(fraction uint32, step uint64, n int) int {
	return int((uint64(fraction)+halfPhase+uint64(n-1)*step)>>32) + f.taps
}

// A Bank holds filters for ever higher speeds.
type Bank []Filter

// Pick returns the shortest filter that suits a step.
func (b Bank) Pick(step uint64) *Filter {
	i := 0
	for i < len(b)-1 && step > b[i].fastest {
		i++
	}
	return &b[i]
}

// Banks returns the filters for crowds of voices, and those for music.
var Banks = sync.OnceValues(func() (quick, fine Bank) {
	// Up to this speed an alias lands above 18 kHz, whatever the filter.
	quick = Bank{{taps: Lanes, phases: shortPhases, table: leastSquares(), fastest: 5 << 32 / 4}}
	for quarter := range 13 { // of an octave
		stretch := float64(geom.Pow(2, float32(quarter)/4))
		fine = append(fine, windowedSinc(32, 9, stretch))
		if quarter >= 2 {
			quick = append(quick, windowedSinc(16, 7.5, stretch))
		}
	}
	return quick, fine
})

// windowedSinc returns a Kaiser-windowed sinc that spans width frames of output
// at a speed of stretch, and cuts off at half the rate of the output.
func windowedSinc(width, beta, stretch float64) Filter {
	f := Filter{taps: Lanes * int(math.Ceil(width*stretch/Lanes-0.25)), phases: int(4 * width / stretch), fastest: uint64(1.05 * stretch * (1 << 32))}
	weights := func(phase int) []float64 {
		row, sum := make([]float64, f.taps), 0.0
		for i := range row {
			x := float64(i-f.Lead()) - float64(phase)/float64(f.phases)
			out := 2 * x / float64(f.taps)
			row[i] = sinc(x/stretch) * bessel(beta*beta*(1-out*out))
			sum += row[i]
		}
		for i := range row {
			row[i] /= sum
		}
		return row
	}
	f.table = make([]float32, 2*f.taps*f.phases)
	for phase, row := 0, weights(0); phase < f.phases; phase++ {
		next := weights(phase + 1)
		for i, w := range row {
			at := 2*f.taps*phase + i/Lanes*2*Lanes + i%Lanes
			f.table[at], f.table[at+Lanes] = tidy(w), tidy(next[i]-w)/(1<<24)
		}
		row = next
	}
	return f
}

// leastSquares returns the eight weights for each phase that delay a signal
// with the least squared error, if that signal's power falls with frequency as
// that of most sounds does. The weights w solve R w = p, where R(i,j) is the
// signal's autocorrelation at i-j, and p(i) that at tap i's distance.
func leastSquares() []float32 {
	// Such a spectrum is a sum of flat bands: their edges, and their densities.
	bands := [...][2]float64{{0.02, 1e5}, {0.08, 300}, {0.2, 8}, {0.3, 1}}
	correlation := func(lag float64) (sum float64) {
		for _, band := range bands {
			sum += band[0] * band[1] * sinc(2*band[0]*lag)
		}
		return sum
	}
	var rows [Lanes][]float64 // R, then p for every phase
	for i := range rows {
		for j := range Lanes {
			rows[i] = append(rows[i], correlation(float64(i-j)))
		}
		for phase := range shortPhases {
			rows[i] = append(rows[i], correlation(float64(i-(Lanes/2-1))-float64(phase)/shortPhases))
		}
	}
	for i, pivot := range rows { // R is positive definite, so any order will do
		for j, row := range rows {
			if factor := row[i] / pivot[i]; j != i {
				for k := range row {
					row[k] -= factor * pivot[k]
				}
			}
		}
	}
	table := make([]float32, shortPhases*Lanes)
	for at := range table {
		row := rows[at%Lanes]
		table[at] = tidy(row[Lanes+at/Lanes] / row[at%Lanes])
	}
	return table
}

func sinc(x float64) float64 {
	if x == 0 {
		return 1
	}
	return math.Sin(math.Pi*x) / (math.Pi * x)
}

// bessel returns the modified Bessel function I0 of the root of square.
func bessel(square float64) float64 {
	sum := 1.0
	for k, term := 1.0, 1.0; term > 1e-10*sum; k++ {
		term *= square / (4 * k * k)
		sum += term
	}
	return sum
}

// tidy makes a zero of what only rounding keeps from being one.
func tidy(w float64) float32 {
	if math.Abs(w) < 1e-9 {
		return 0
	}
	return float32(w)
}
