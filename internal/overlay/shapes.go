package overlay

import (
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

// box draws a box in device pixels, whose width lies along a unit vector.
func (p *Painter) box(center, along, half geom.Vec2, radius, outline float32, color [4]uint8) {
	least := min(half.X, half.Y)
	if !(least > 0) {
		return
	}
	if !(outline > 0 && outline < least) {
		outline = 2 * least // which also fades a box that is thinner than a pixel
	}
	reach := half.Add(geom.V2(1, 1))
	p.boxPart(drawlist.Placement{Origin: center, Axis: along}, rectangle(reach.Neg(), reach),
		[4]float32{half.X, half.Y, geom.Clamp(radius, 0, least), outline}, color)
}

// boxPart draws the part of a box that lies within four corners of its own space.
func (p *Painter) boxPart(place drawlist.Placement, local [4]geom.Vec2, shape [4]float32, color [4]uint8) {
	var corners [4]geom.Vec2
	for i, c := range local {
		corners[i] = place.Point(c)
	}
	p.quad(drawlist.Vertex2D{Ink: drawlist.BoxInk, Shape: shape, Color: color}, corners, local, nil, nil)
}

// placed returns points in device pixels, without repeats. It returns none if one is not finite.
func (p *Painter) placed(points []geom.Vec2, closed bool) []geom.Vec2 {
	const apart = 1e-6 // squared
	out := p.points[:0]
	for _, point := range points {
		if point = p.place.Point(point); !point.IsFinite() {
			return nil
		}
		if len(out) == 0 || point.Sub(out[len(out)-1]).LenSq() > apart {
			out = append(out, point)
		}
	}
	if p.points = out; closed && len(out) > 1 && out[0].Sub(out[len(out)-1]).LenSq() <= apart {
		return out[:len(out)-1]
	}
	return out
}

// mitre returns the tangent of half the turn at b, and false if the turn is too sharp for its two
// stretches to meet along one edge.
func mitre(a, b, c geom.Vec2, reach float32) (float32, bool) {
	in, out := b.Sub(a).Normalize(), c.Sub(b).Normalize()
	tangent := in.Cross(out) / (1 + in.Dot(out))
	size := max(tangent, -tangent)
	return tangent, size < 2 && size*reach <= min(a.Distance(b), b.Distance(c))
}

// polyline joins its stretches edge to edge, so that a see-through line is even. Sharp turns are rounded.
func (p *Painter) polyline(points []geom.Vec2, closed bool, thickness float32, color [4]uint8) {
	n := len(points)
	if n < 2 || !(thickness > 0) {
		return
	}
	closed = closed && n > 2
	half := thickness / 2
	reach := half + 1
	for i, a := range points {
		if i == n-1 && !closed {
			break
		}
		b := points[(i+1)%n]
		length := a.Distance(b)
		// The box runs from start to end, and on past a mitre so as not to fade there.
		start, end, local := float32(0), length, rectangle(geom.V2(-1, -reach), geom.V2(length+1, reach))
		if closed || i > 0 {
			if tangent, ok := mitre(points[(i+n-1)%n], a, b, reach); ok {
				start, local[0].X, local[2].X = -4*reach, -tangent*reach, tangent*reach
			} else {
				p.box(a, geom.V2(1, 0), geom.V2(half, half), half, 0, color)
			}
		}
		if closed || i < n-2 {
			if tangent, ok := mitre(a, b, points[(i+2)%n], reach); ok {
				end, local[1].X, local[3].X = length+4*reach, length+tangent*reach, length-tangent*reach
			}
		}
		along, middle := b.Sub(a).Mul(1/length), (start+end)/2
		for k := range local {
			local[k].X -= middle
		}
		p.boxPart(drawlist.Placement{Origin: a.Add(along.Mul(middle)), Axis: along}, local,
			[4]float32{end - middle, half, 0, min(thickness, end-start)}, color)
	}
}

// polygon fills the shape drawn in by half a pixel, and fades it out across a fringe a pixel wide.
func (p *Painter) polygon(points []geom.Vec2, color [4]uint8) {
	n := len(points)
	if n < 3 || color == [4]uint8{} {
		return
	}
	area, low, high := float32(0), points[0], points[0]
	for i, a := range points {
		area += a.Sub(points[0]).Cross(points[(i+1)%n].Sub(points[0]))
		low, high = low.Min(a), high.Max(a)
	}
	if area == 0 || !p.shows(low, high) {
		return
	}
	if area < 0 {
		slices.Reverse(points)
	}
	p.fringes = p.fringes[:0]
	for i, b := range points {
		in, out := b.Sub(points[(i+n-1)%n]).Normalize(), points[(i+1)%n].Sub(b).Normalize()
		sum := in.Add(out)
		p.fringes = append(p.fringes, geom.V2(sum.Y, -sum.X).Mul(0.5/max(1+in.Dot(out), 0.125)))
	}
	v := drawlist.Vertex2D{Ink: drawlist.FringeInk, Color: color, Clip: p.clip, U: 1}
	for i, a := range points {
		j := (i + 1) % n
		corners := [4]geom.Vec2{a.Add(p.fringes[i]), points[j].Add(p.fringes[j]), a.Sub(p.fringes[i]), points[j].Sub(p.fringes[j])}
		p.quad(v, corners, [4]geom.Vec2{2: {X: 1}, 3: {X: 1}}, nil, nil)
	}
	p.clipEars(points, func(triangle [3]int32) {
		out := p.reserve(3, nil, nil)
		for k := range out {
			at := points[triangle[k]].Sub(p.fringes[triangle[k]])
			v.X, v.Y = at.X, at.Y
			out[k] = v
		}
	})
}

// clipEars cuts a polygon of positive area into triangles. It gives up on what is left of one that crosses itself.
func (p *Painter) clipEars(points []geom.Vec2, emit func([3]int32)) {
	n, convex := len(points), true
	p.ring = p.ring[:0]
	for i, b := range points {
		p.ring = append(p.ring, int32(i))
		convex = convex && b.Sub(points[(i+n-1)%n]).Cross(points[(i+1)%n].Sub(b)) >= 0
	}
	ring := p.ring
	for at, misses := 0, 0; len(ring) > 2 && misses < len(ring); at = (at + 1) % len(ring) {
		ear := [3]int32{ring[(at+len(ring)-1)%len(ring)], ring[at], ring[(at+1)%len(ring)]}
		if misses++; convex || isEar(points, ring, points[ear[0]], points[ear[1]], points[ear[2]]) {
			emit(ear)
			ring, misses = slices.Delete(ring, at, at+1), 0
		}
	}
}

func isEar(points []geom.Vec2, ring []int32, a, b, c geom.Vec2) bool {
	if turn := b.Sub(a).Cross(c.Sub(b)); turn <= 0 {
		return turn == 0
	}
	for _, i := range ring {
		q := points[i]
		if q != a && q != b && q != c && b.Sub(a).Cross(q.Sub(a)) >= 0 && c.Sub(b).Cross(q.Sub(b)) >= 0 && a.Sub(c).Cross(q.Sub(c)) >= 0 {
			return false
		}
	}
	return true
}
