package main

import "fmt"

const (
	tiny = 1e-20 // stands in for zero as a divisor

	// A point counts toward the patch's centre in full while it is no more than
	// near above the lowest, and not at all from far on. In metres.
	near, far = 0.005, 0.02

	// A point is left alone if locks leave it less than this share of the
	// bodies' inverse mass: moving it would throw them along the free axes.
	leastFreedom = 1e-4
)

var contact = items{"contacts", "contact"}

// prepare fills a block from its contacts and their bodies.
func prepare(p *program) {
	prepareFrame(p)
	preparePoints(p)
	prepareGrip(p)
	prepareResponse(p)
	prepareMasses(p)
}

func prepareFrame(p *program) {
	n := vec(p.gather(contact, "Contact_Normal", xyz("Normal")...))
	zero := p.number(0)
	alongX := p.number(0.5).less(n[0].mul(n[0]))
	t := vec{alongX.orZero(n[1]), alongX.pick(n[0].neg(), n[2]), alongX.pick(zero, n[1].neg())}
	t = t.mul(p.number(1).div(t.dot(t).sqrt().max(p.number(tiny))))
	t.put("frame", 0)
	n.cross(t).put("frame", 3)
	n.put("frame", 6)
}

func preparePoints(p *program) {
	zero, one := p.number(0), p.number(1)
	var anchors [2][points]vec
	var present [points]*value
	lowest := p.number(1 / tiny)
	for i := range points {
		point := fmt.Sprintf("Points[%d].", i)
		offset := fmt.Sprintf("Contact_Points+%d*Point__size", i)
		fields := append(append(xyz(point+"AnchorA"), xyz(point+"AnchorB")...), point+"Separation", point+"Force")
		f := append(p.gather(contact, "("+offset+")", fields[:4]...), p.gather(contact, "("+offset+"+16)", fields[4:]...)...)
		present[i] = p.number(float32(i)).less(p.get("count"))
		for j := range f {
			f[j] = present[i].orZero(f[j])
		}
		anchors[0][i], anchors[1][i] = vec(f[:3]), vec(f[3:6])
		f[6].put("firstGap", i)
		f[6].put("gap", i)
		lowest = lowest.min(present[i].pick(f[6], lowest))
		f[7].mul(p.tuning("h")).put("impulse", i)
		zero.put("total", i)
	}
	var weights [points]*value
	sum := p.number(tiny)
	for i := range points {
		w := p.number(far).sub(p.get("gap", i).sub(lowest)).mul(p.number(1 / (far - near)))
		weights[i] = present[i].orZero(w.min(one).max(zero))
		sum = sum.add(weights[i])
	}
	share := one.div(sum)
	for k, s := range sides {
		arm := anchors[k][0].mul(weights[0])
		for i := 1; i < points; i++ {
			arm = arm.add(anchors[k][i].mul(weights[i]))
		}
		arm.mul(share).put(s.field("arm"), 0)
	}
	useA, frame := zero.less(p.get("staticB")), p.frame()
	for i := range points {
		a, b := anchors[0][i].sub(p.getVec("armA", 0)), anchors[1][i].sub(p.getVec("armB", 0))
		offset := each(func(j int) *value { return useA.pick(a[j], b[j]) })
		x, y := offset.dot(frame[0]), offset.dot(frame[1])
		y.put("leverX", i)
		x.neg().put("leverY", i)
		x.mul(x).add(y.mul(y)).sqrt().put("radius", i)
	}
}

func prepareGrip(p *program) {
	material := []string{"friction", "restitution", "rolling"}
	for i, v := range p.gather(contact, "Contact_Friction", "Friction", "Restitution", "Rolling") {
		v.put(material[i])
	}
	for i, name := range []string{"Force", "Torque"} {
		v := vec(p.gather(contact, "(Contact_Grip+Grip_"+name+")", xyz("Grip."+name)...))
		p.frame().apply(v.mul(p.tuning("h"))).put("grip", 3*i)
	}
	// The shorter relax would never take these back.
	for _, row := range []int{rollX, rollY} {
		p.number(0).less(p.get("rolling")).orZero(p.get("grip", row)).put("grip", row)
	}
}

func prepareResponse(p *program) {
	for _, s := range sides {
		p.bodyVec(s, "inverseMass").put(s.field("mass"), 0)
		body := items{"states", s.field("read")}
		const m = "inverseInertia."
		vec(p.gather(body, "state_inverseInertia", m+"XX", m+"YY", m+"ZZ")).put(s.field("inertia"), 0)
		vec(p.gather(body, "(state_inverseInertia+Symmetric_XY)", m+"XY", m+"XZ", m+"YZ")).put(s.field("inertia"), 3)
	}
	frame := p.frame()
	var k [6]six
	mass := p.getVec("massA", 0).add(p.getVec("massB", 0))
	for i := range 3 {
		moved := frame[i].scale(mass)
		for j := range i + 1 {
			k[i][j] = moved.dot(frame[j])
		}
	}
	for _, s := range sides {
		var torques [6]vec // of a unit impulse in each row
		for i, axis := range frame {
			torques[i], torques[3+i] = p.getVec(s.field("arm"), 0).cross(axis), axis
		}
		for i, torque := range torques {
			spin := p.inverseInertia(s).apply(torque)
			for j := range i + 1 {
				k[i][j] = plus(k[i][j], spin.dot(torques[j]))
			}
		}
	}
	for i := range k {
		for j := range i + 1 {
			k[i][j].put("response", triangular(i, j))
		}
	}
}

func prepareMasses(p *program) {
	invert := func(k, least *value) *value { return least.less(k).orZero(p.number(1).div(k.max(least))) }
	mass := p.getVec("massA", 0).add(p.getVec("massB", 0))
	least := mass[0].add(mass[1]).add(mass[2]).mul(p.number(leastFreedom)).add(p.number(tiny))
	for i := range points {
		yield := each(func(j int) *value {
			return p.atPoint(i, each(func(k int) *value { return p.response(part+j, part+k) }))
		})
		for j := range i + 1 {
			p.atPoint(j, yield).put("coupling", triangular(i, j))
		}
		p.number(float32(i)).less(p.get("count")).orZero(invert(p.coupling(i, i), least)).put("pointMass", i)
	}
	// A pair of rows takes its larger eigenvalue, and so never overshoots.
	largest := func(row int) *value {
		a, b, c := p.response(row, row), p.response(row+1, row+1), p.response(row, row+1)
		half := a.sub(b).mul(p.number(0.5))
		return b.add(half).add(half.mul(half).add(c.mul(c)).sqrt())
	}
	invert(largest(slideX), least).put("slideMass")
	invert(largest(rollX), p.number(tiny)).put("rollMass")
	invert(p.response(twist, twist), p.number(tiny)).put("twistMass")
}
