package ai

func (l *leap) underway() bool { return l.time < l.seconds }

// beginLeap times the crossing that an agent has set out on.
func (p *Plugin) beginLeap(w *walker) {
	l := &w.a.stride.leap
	l.arc = planarDistance(l.from, l.to)/5 + max(l.to.Y-l.from.Y, l.from.Y-l.to.Y)/2
	l.seconds = max(l.from.Distance(l.to)/max(w.a.Speed, 0.01), p.crowd.dt)
	if link := p.NavLinks.Read(w.link); link != nil {
		if link.Straight {
			l.arc = 0
		}
		if link.Seconds > 0 {
			l.seconds = link.Seconds
		}
	}
	w.fly(p.crowd.dt)
}

// fly carries an agent along its leap, which nothing but a pause or a teleport ends.
func (w *walker) fly(dt float32) {
	st, r := &w.a.stride, &w.a.route
	l, from := &st.leap, st.feet
	l.time += dt
	t := min(l.time/l.seconds, 1)
	st.feet = l.from.Lerp(l.to, t)
	st.feet.Y += float32(4 * l.arc * t * (1 - t))
	st.velocity, w.moved = st.feet.Sub(from).Mul(1/dt), true
	st.wish = planar(st.velocity)
	if !l.underway() {
		st.feet, st.home, r.timed = l.to, l.to, false
	}
}
