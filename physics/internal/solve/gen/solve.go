package main

// warm applies the impulses that the last step ended with.
func warm(p *program) {
	bodies := p.motions("Velocity", "Spin")
	var impulse six
	for row := range impulse {
		if row != part {
			impulse[row] = p.get("grip", row)
		}
	}
	for i := range points {
		p.press(&impulse, i, p.get("impulse", i))
	}
	p.deliver(bodies, impulse)
}

// push solves before the bodies move. Where they overlap a point is a damped
// spring; where they do not, it lets them close the gap and no more. Friction
// waits for relax: solved here as well, it makes wide stacks shake sooner.
func push(p *program) {
	it := p.visit()
	zero := p.number(0)
	for i := range points {
		gap, sum := p.get("gap", i), p.get("impulse", i)
		apart := zero.less(gap)
		bias := apart.pick(p.tuning("invH"), p.tuning("biasRate")).mul(gap)
		// A softness's massScale and impulseScale add up to 1.
		scale := apart.pick(p.number(1), p.tuning("massScale"))
		mass := p.get("pointMass", i)
		stop := sum.sub(p.atPoint(i, *it.velocity.pressing()).mul(mass))
		// The limit is on the speed that results. On the bias, it would also limit
		// the spring's force, and a heavy load would sink through a light body.
		most := stop.add(p.tuning("pushSpeed").mul(mass))
		next := stop.sub(bias.mul(mass)).mul(scale).min(most).max(zero)
		it.pressPoint(i, next.sub(sum))
		next.put("impulse", i)
	}
	p.deliver(it.bodies, it.impulse)
}

// measure brings the gaps up to date, to first order in the turn. That is exact
// for a wheel or a ball, whose contact does not turn with it.
func measure(p *program) {
	moved := p.relative(p.motions("Move", "angle"))
	for i := range points {
		p.atPoint(i, *moved.pressing()).add(p.get("firstGap", i)).put("gap", i)
	}
}

// relax solves after the bodies have moved, and takes away the speed that
// pushing gave them.
func relax(p *program) {
	measure(p)
	it := p.visit()
	zero := p.number(0)
	for i := points - 1; i >= 0; i-- { // against push's order, so that no corner is favoured
		sum, mass := p.get("impulse", i), p.get("pointMass", i)
		bias := p.get("gap", i).max(zero).mul(p.tuning("invH"))
		next := sum.sub(bias.mul(mass)).sub(p.atPoint(i, *it.velocity.pressing()).mul(mass)).max(zero)
		it.pressPoint(i, next.sub(sum))
		next.put("impulse", i)
		next.add(p.get("total", i)).put("total", i)
	}
	it.finishPressing()
	it.rub()
	p.deliver(it.bodies, it.impulse)
}

// aim finds the speed at which each point is to rebound, before anything has
// slowed the bodies. They meet later in the step, having gained speed over the
// gap: v² = u² + 2as.
func aim(p *program) {
	it := p.visit()
	zero := p.number(0)
	closing := p.bodyVec("A", "gain").sub(p.bodyVec("B", "gain")).dot(p.frame()[2]).mul(p.tuning("invH"))
	for i := range points {
		u := p.atPoint(i, *it.velocity.pressing()).min(zero)
		speed := u.mul(u).add(closing.add(closing).mul(p.get("gap", i).max(zero))).max(zero).sqrt()
		p.tuning("bounceSpeed").less(speed).orZero(speed.mul(p.get("restitution"))).put("rebound", i)
	}
}

// bounce gives the points that met their rebound.
func bounce(p *program) {
	it := p.visit()
	zero := p.number(0)
	var mass, sums, speeds [points]*value
	for i := range points {
		mass[i] = zero.less(p.get("total", i).min(p.get("rebound", i))).orZero(p.get("pointMass", i))
		sums[i], speeds[i] = p.get("bounced", i), p.get("rebound", i)
	}
	for i, sum := range it.together(sums, speeds, mass) {
		lack := speeds[i].sub(p.atPoint(i, *it.velocity.pressing()))
		next := sum.add(lack.mul(mass[i])).max(zero)
		it.pressPoint(i, next.sub(sum))
		next.put("bounced", i)
	}
	p.deliver(it.bodies, it.impulse)
}
