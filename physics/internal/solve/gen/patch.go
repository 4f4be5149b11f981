package main

import "slices"

// A contact is solved in its own frame: two tangents and the normal, at the
// centre of the patch. The motion of B relative to A is six numbers there, an
// impulse is six more, and a symmetric 6x6 matrix, the response, gives the
// change in the one for the other. So a kernel reads the bodies once, iterates
// on those few numbers, and writes the bodies once.
const (
	slideX = iota
	slideY
	part // along the normal
	rollX
	rollY
	twist
)

const points = 4

// six is a motion or an impulse in the contact's frame. Nil stands for zero.
type six [6]*value

func join(linear, angular vec) six { return six(slices.Concat(linear[:], angular[:])) }

func plus(a, b *value) *value {
	if a == nil {
		return b
	}
	return a.add(b)
}

// motion is a body's linear and angular velocity, or their integrals.
type motion struct{ linear, angular vec }

// side is one of a contact's bodies, "A" or "B".
type side string

var sides = [2]side{"A", "B"}

func (s side) field(name string) string { return name + string(s) }

func (p *program) bodyVec(s side, field string) vec {
	return vec(p.gather(items{"states", s.field("read")}, "state_"+field, xyz(field)...))
}

func (p *program) motions(linear, angular string) (m [2]motion) {
	for i, s := range sides {
		m[i] = motion{p.bodyVec(s, linear), p.bodyVec(s, angular)}
	}
	return m
}

func (p *program) frame() matrix {
	return matrix{p.getVec("frame", 0), p.getVec("frame", 3), p.getVec("frame", 6)}
}

func (p *program) inverseInertia(s side) matrix {
	d, o := p.getVec(s.field("inertia"), 0), p.getVec(s.field("inertia"), 3)
	return matrix{{d[0], o[0], o[1]}, {o[0], d[1], o[2]}, {o[1], o[2], d[2]}}
}

// relative returns the motion of B against A.
func (p *program) relative(m [2]motion) six {
	var at [2]vec
	for i, s := range sides {
		at[i] = m[i].linear.add(m[i].angular.cross(p.getVec(s.field("arm"), 0)))
	}
	angular, frame := m[1].angular.sub(m[0].angular), p.frame()
	return join(frame.apply(at[1].sub(at[0])), frame.apply(angular))
}

// deliver gives B an impulse and A its opposite, and writes their velocities.
func (p *program) deliver(m [2]motion, impulse six) {
	frame := p.frame()
	linear, angular := frame.combine(vec(impulse[:3])), frame.combine(vec(impulse[3:]))
	for i, s := range sides {
		change := [2]func(vec, vec) vec{vec.sub, vec.add}[i]
		to := items{"states", s.field("write")}
		p.scatter(to, "state_Velocity", "Velocity", change(m[i].linear, linear.scale(p.getVec(s.field("mass"), 0))))
		torque := p.getVec(s.field("arm"), 0).cross(linear).add(angular)
		p.scatter(to, "state_Spin", "Spin", change(m[i].angular, p.inverseInertia(s).apply(torque)))
	}
}

// triangular is the place of an element of the response.
func triangular(i, j int) int {
	i, j = max(i, j), min(i, j)
	return i*(i+1)/2 + j
}

func (p *program) response(i, j int) *value { return p.get("response", triangular(i, j)) }

// atPoint returns the part of a motion that parts the bodies at point i, given
// its elements part, rollX and rollY.
func (p *program) atPoint(i int, m vec) *value {
	return m[0].add(m[1].mul(p.get("leverX", i))).add(m[2].mul(p.get("leverY", i)))
}

// pressing is the three elements that forces along the normal concern.
func (s *six) pressing() *vec { return (*vec)(s[part:twist]) }

// press adds to an impulse that of point i along the normal.
func (p *program) press(impulse *six, i int, amount *value) {
	for j, x := range (vec{amount, amount.mul(p.get("leverX", i)), amount.mul(p.get("leverY", i))}) {
		impulse[part+j] = plus(impulse[part+j], x)
	}
}

// iteration is one visit to a contact.
type iteration struct {
	*program
	bodies   [2]motion
	velocity six
	parting  [points]*value // each point's speed along the normal
	impulse  six            // added in this visit
}

func (p *program) visit() *iteration {
	bodies := p.motions("Velocity", "Spin")
	it := &iteration{program: p, bodies: bodies, velocity: p.relative(bodies)}
	for i := range points {
		it.parting[i] = p.atPoint(i, *it.velocity.pressing())
	}
	return it
}

func (p *program) coupling(i, j int) *value { return p.get("coupling", triangular(i, j)) }

// pressPoint changes the impulse of point i, and the points' speeds. The points
// wait on each other, so the kernels keep the way from one's speed to the
// next's as short as they can.
func (it *iteration) pressPoint(i int, change *value) {
	for j, speed := range it.parting {
		it.parting[j] = speed.add(it.coupling(i, j).mul(change))
	}
	it.press(&it.impulse, i, change)
}

// finishPressing brings the velocity up to date with the points' impulses.
func (it *iteration) finishPressing() {
	for row, v := range it.velocity {
		it.velocity[row] = v.add(each(func(j int) *value { return it.response(row, part+j) }).dot(*it.impulse.pressing()))
	}
}

// resist opposes the motion in one row or two with an impulse no longer than
// limit. Both rows share one mass, so that a slipping contact's impulse ends up
// exactly against the slip, whatever the bodies' shapes.
func (it *iteration) resist(mass string, limit *value, rows ...int) {
	sums := make([]*value, len(rows))
	var square *value
	for i, row := range rows {
		sums[i] = it.get("grip", row).sub(it.velocity[row].mul(it.get(mass)))
		square = plus(square, sums[i].mul(sums[i]))
	}
	if len(rows) == 1 {
		sums[0] = sums[0].min(limit).max(limit.neg())
	} else {
		scale := limit.div(square.sqrt().max(it.number(tiny))).min(it.number(1))
		sums[0], sums[1] = sums[0].mul(scale), sums[1].mul(scale)
	}
	for i, row := range rows {
		change := sums[i].sub(it.get("grip", row))
		sums[i].put("grip", row)
		it.impulse[row] = plus(it.impulse[row], change)
		for j, v := range it.velocity {
			it.velocity[j] = v.add(it.response(j, row).mul(change))
		}
	}
}

// rub applies friction, as far as the points' impulses allow.
func (it *iteration) rub(sums [points]*value, rolls bool) {
	var load, moment *value
	for i := points - 1; i >= 0; i-- {
		load, moment = plus(load, sums[i]), plus(moment, sums[i].mul(it.get("radius", i)))
	}
	moment = moment.mul(it.get("friction"))
	if rolls {
		rolling := load.mul(it.get("rolling"))
		it.resist("rollMass", rolling, rollX, rollY)
		moment = moment.add(rolling)
	}
	it.resist("twistMass", moment, twist)
	it.resist("slideMass", load.mul(it.get("friction")), slideX, slideY)
}
