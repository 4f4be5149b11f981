package particles

import "math"

// maxShots bounds the timed bursts of one step, which a long step of a short loop could multiply without end.
const maxShots = 4096

// timeline is how far an emitter has come.
type timeline struct {
	started bool
	resumed bool    // it was found in a restored world, where it had been running
	fresh   bool    // nothing has happened yet, not even what is due at once
	clock   float64 // seconds since the end of the delay
	until   float64 // when a steady emitter is cut off; 0 for never
	flowed  float64 // seconds since the pool was made, which move the eddies
}

func (p *pool) emitting() bool { return p.followed && !p.broken && !p.settings.Stopped }

// end returns the time from which nothing more is born.
func (p *pool) end() float64 {
	switch e := &p.settings; {
	case e.steady() && p.until > 0:
		return p.until
	case e.Duration == 0 || e.Loop:
		return math.Inf(1)
	default:
		return float64(e.Duration)
	}
}

// lastBurst returns the time of the last timed burst, if nothing loops.
func (p *pool) lastBurst() (last float64) {
	for _, b := range p.bursts {
		last = max(last, float64(b.At)+float64(b.Repeat)*float64(b.Every))
	}
	return last
}

// spent reports whether the emitter has nothing more to send out by itself.
func (p *pool) spent() bool {
	e := &p.settings
	switch {
	case p.broken || e.Stopped:
		return true
	case !p.started || p.fresh:
		return false
	case e.Duration == 0 && !e.steady():
		return p.clock >= p.lastBurst()
	}
	return p.clock >= p.end()
}

// start sets the clock, and returns the seconds that are to be run through before the first frame.
func (p *pool) start() (warm float64) {
	e := &p.settings
	ran, life := float64(e.Prewarm), float64(e.Lifetime)
	if p.resumed {
		// How long it had run is not saved, so it is taken to be past all that happens only once.
		ran = max(ran, float64(e.Delay)+max(float64(e.Duration), p.lastBurst())+life)
	}
	// What was born more than a lifetime ago has left no trace.
	if warm = min(ran, life); p.resumed && !e.steady() {
		warm = 0
	}
	p.started, p.fresh, p.resumed, p.clock, p.carry = true, true, false, ran-warm-float64(e.Delay), 0
	if e.Seed != 0 {
		p.streamed, p.bursted = 0, 0
	}
	return warm
}

// advance moves the clock on, and adds the bursts that fall due. It returns the
// stream's mean rate over the seconds for which that ran.
func (p *pool) advance(dt float64) (rate, seconds float64) {
	e, from, end := &p.settings, p.clock, p.end()
	p.clock += dt
	if len(p.bursts) > 0 {
		p.addBursts(from, end)
	}
	p.fresh = false
	a, b := max(from, 0), min(p.clock, end)
	if seconds, p.lag = b-a, float32(p.clock-b); a == from && b == p.clock {
		seconds = dt // without the clock's rounding
	}
	if seconds <= 0 {
		return 0, 0
	}
	if rate = float64(e.Rate); len(p.rates) > 0 && e.Duration > 0 {
		rate *= max(p.area(b)-p.area(a), 0) / seconds
	}
	if p.metres > 0 && p.metres <= huge {
		rate += float64(e.RatePerMetre) * float64(p.metres) / dt
	}
	return rate, seconds
}

// area integrates the rate's curve, which repeats with the duration, up to a time.
func (p *pool) area(t float64) float64 {
	duration := float64(p.settings.Duration)
	loops, part := math.Modf(t / duration)
	return duration * (loops*p.rates.area(1) + p.rates.area(part))
}

// addBursts adds those that fall after a time and up to the clock's, and whose particles may be alive.
func (p *pool) addBursts(from, end float64) {
	e, to := &p.settings, min(p.clock, end)
	if p.fresh {
		from -= 1e-9
	}
	from = max(from, p.clock-float64(e.Lifetime))
	period, first, last := float64(e.Duration), 0.0, 0.0
	loops := e.Loop && period > 0
	if loops {
		last = math.Floor(to / period)
		first = max(math.Floor(from/period)-1, last-maxShots, 0)
	}
	for lap := first; lap <= last; lap++ {
		for _, b := range p.bursts {
			for k := 0; k <= b.Repeat && len(p.shots) < maxShots; k++ {
				offset := float64(b.At) + float64(k)*float64(b.Every)
				t := lap*period + offset
				if t > to || loops && offset >= period {
					break
				}
				if t > from {
					p.shots = append(p.shots, shot{p.to, min(p.burst()+b.Count, math.MaxInt32/2), float32(p.clock - t)})
				}
			}
		}
	}
}
