package main

// land comes before push and relax for contacts that meet at speed. Taken one
// at a time, a patch's first point would get most of the blow, and a pillar or
// plank that falls flat would be knocked askew.
func land(p *program) {
	measure(p)
	it := p.visit()
	zero := p.number(0)
	var sums, speeds, masses [points]*value
	for i := range points {
		sums[i] = p.get("impulse", i)
		speeds[i] = p.get("gap", i).max(zero).mul(p.tuning("invH")).neg()
		masses[i] = p.get("pointMass", i).mul(p.get("hard"))
	}
	for i, sum := range it.together(sums, speeds, masses) {
		sum.put("impulse", i)
	}
	p.deliver(it.bodies, it.impulse)
}

// together takes one Newton step toward the impulses that part the points at
// some speeds, and returns the new sums. Points without mass take no part, nor
// do those that bear nothing and part fast enough. The step stops short where
// a sum would turn negative.
func (it *iteration) together(sums, speeds, masses [points]*value) [points]*value {
	// Four points have three ways to move, so their matrix A is singular. With
	// M the inverse of A + e, the step is M A M r = M r - e M M r, which is
	// nearly A's inverse where it has one, and zero where it has none.
	const epsilon = 1e-3
	zero, one := it.number(0), it.number(1)
	var lack, extra, inversePivot [points]*value
	var lower, scaled [points][points]*value // L and LD of the factors L D Lᵀ
	for i := range points {
		lack[i] = speeds[i].sub(it.parting[i])
		for j := range i + 1 {
			a := it.coupling(i, j)
			if j == i {
				extra[i] = a.mul(it.number(epsilon))
				a = a.add(extra[i])
			}
			for k := range j {
				a = a.sub(scaled[i][k].mul(lower[j][k]))
			}
			if j == i {
				inversePivot[i] = zero.less(sums[i].max(lack[i]).min(masses[i])).orZero(one.div(a))
			} else {
				scaled[i][j], lower[i][j] = a, a.mul(inversePivot[j])
			}
		}
	}
	solve := func(x [points]*value) [points]*value {
		for i := range points {
			for j := range i {
				x[i] = x[i].sub(lower[i][j].mul(x[j]))
			}
		}
		for i := points - 1; i >= 0; i-- {
			x[i] = x[i].mul(inversePivot[i])
			for j := i + 1; j < points; j++ {
				x[i] = x[i].sub(lower[j][i].mul(x[j]))
			}
		}
		return x
	}
	step := solve(lack)
	for i := range points {
		extra[i] = extra[i].mul(step[i])
	}
	share := one
	for i, excess := range solve(extra) {
		step[i] = step[i].sub(excess)
		share = step[i].less(zero).pick(share.min(sums[i].div(step[i].neg())), share)
	}
	for i, sum := range sums {
		sums[i] = sum.add(step[i].mul(share)).max(zero)
		it.pressPoint(i, sums[i].sub(sum))
	}
	return sums
}
