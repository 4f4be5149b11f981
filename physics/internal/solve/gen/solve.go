package main

// flung is the speed, in m/s, above which parting is more than a settling stack's.
const flung = 0.02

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
	zero, first := p.number(0), it.parting
	for i := range points {
		gap, sum, mass := p.get("gap", i), p.get("impulse", i), p.get("pointMass", i)
		apart := zero.less(gap)
		bias := apart.pick(p.tuning("invH"), p.tuning("biasRate")).mul(gap)
		// After a blow, warm starting goes on pressing until the iterations have
		// taken it back, and a stack rebounds. So a point that it flings apart is
		// overcorrected, by no more than would reflect its speed.
		bias = bias.add(first[i].sub(p.number(flung)).max(zero))
		// A softness's massScale and impulseScale add up to 1.
		scale := apart.pick(p.number(1), p.tuning("massScale"))
		soft := sum.sub(bias.mul(mass)).mul(scale).sub(sum).sub(mass.mul(scale).mul(it.parting[i]))
		// The limit is on the speed that results. On the bias, it would also limit
		// the spring's force, and a heavy load would sink through a light body.
		most := p.tuning("pushSpeed").mul(mass).sub(mass.mul(it.parting[i]))
		change := soft.min(most).max(sum.neg())
		it.pressPoint(i, change)
		sum.add(change).put("impulse", i)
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
// pushing gave them. It has a shorter form for blocks with no rolling resistance.
func relax(p *program, rolls bool) {
	measure(p)
	it := p.visit()
	zero := p.number(0)
	var sums [points]*value
	for i := points - 1; i >= 0; i-- { // against push's order, so that no corner is favoured
		sum := p.get("impulse", i)
		allowed := p.get("gap", i).max(zero).mul(p.tuning("invH")).neg()
		change := allowed.sub(it.parting[i]).mul(p.get("pointMass", i)).max(sum.neg())
		it.pressPoint(i, change)
		sums[i] = sum.add(change)
		sums[i].put("impulse", i)
		sums[i].add(p.get("total", i)).put("total", i)
	}
	it.finishPressing()
	it.rub(sums, rolls)
	p.deliver(it.bodies, it.impulse)
}

// aim finds the speed at which each point is to rebound, before anything has
// slowed the bodies. They meet later in the step, having gained speed over the
// gap: v² = u² + 2as.
func aim(p *program) {
	it := p.visit()
	zero := p.number(0)
	closing := p.bodyVec("A", "gain").sub(p.bodyVec("B", "gain")).dot(p.frame()[2]).mul(p.tuning("invH"))
	closing = closing.add(closing)
	closing.put("pull")
	for i := range points {
		u := it.parting[i].min(zero)
		speed := u.mul(u).add(closing.mul(p.get("gap", i).max(zero))).max(zero).sqrt()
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
		// A point that was only about to meet leaves from where it is, more slowly.
		rebound := p.get("rebound", i)
		speeds[i] = rebound.mul(rebound).sub(p.get("pull").mul(p.get("gap", i).max(zero))).max(zero).sqrt()
		sums[i] = p.get("bounced", i)
	}
	for i, sum := range it.together(sums, speeds, mass) {
		lack := speeds[i].sub(it.parting[i])
		next := sum.add(lack.mul(mass[i])).max(zero)
		it.pressPoint(i, next.sub(sum))
		next.put("bounced", i)
	}
	p.deliver(it.bodies, it.impulse)
}
