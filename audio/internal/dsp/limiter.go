package dsp

// LookAhead is how many frames a Limiter delays its signal: a millisecond.
const LookAhead = Rate / 1000

// MostChannels is the number of channels of 5.1.
const MostChannels = 6

// A Limiter keeps a signal within full scale by turning it down smoothly before
// each peak, and leaves a quieter one exactly as it is. Its zero value is ready.
//
// The gain that a peak needs is held for longer than the delay, so the mean of
// the gains over the delay is low enough when the peak comes out.
type Limiter struct {
	delayed [LookAhead][MostChannels]float32
	cuts    [LookAhead]float64 // 1 less the gain
	sum     float64            // of cuts
	cut     float64
	at      int
	hold    int // frames until the gain may rise
	rested  int // frames since the gain was last below 1
}

// Apply interleaves the channels of in into out.
func (l *Limiter) Apply(out []float32, in [][]float32) {
	const (
		holdFrames = Rate / 50 // half a wave of the deepest tone
		rise       = 1 + 1e-4  // 6 dB in 0.15 s
		margin     = 1.01      // more than the gain can rise within the delay
	)
	for i := range len(out) / len(in) {
		frame, delayed := out[i*len(in):][:len(in)], &l.delayed[l.at]
		var peak float32
		for c := range frame {
			s := in[c][i]
			frame[c], delayed[c] = delayed[c], s
			if s > 1 || s < -1 {
				peak = max(peak, s, -s)
			}
		}
		if peak > 1 || l.cut > 0 || l.rested < LookAhead {
			mean := float32(1 - l.sum/LookAhead)
			for c, s := range frame {
				frame[c] = min(max(s*mean, -1), 1) // against rounding
			}
			switch gain := 1 - l.cut; {
			case peak > 1 && float64(peak)*gain*margin > 1:
				l.cut, l.hold = max(l.cut, 1-1/float64(peak)), holdFrames
			case l.hold > 0:
				l.hold--
			default:
				l.cut = max(0, 1-gain*rise)
			}
			l.sum, l.cuts[l.at] = l.sum+l.cut-l.cuts[l.at], l.cut
			if l.rested++; l.cut > 0 {
				l.rested = 0
			} else if l.rested == LookAhead {
				l.sum = 0
			}
		}
		if l.at++; l.at == LookAhead {
			l.at = 0
		}
	}
}
