package main

import (
	"math"

	"github.com/carina-engine/carina/games/internal/craft"
	"github.com/carina-engine/carina/geom"
)

// The castle's pieces have no textures of their own: shaders/masonry.glsl lays
// stones on them, and lights the faces that are painted lit.
const (
	stone   = 0xb9ad9c
	dressed = 0xd8ccb6
	slate   = 0x3f5f8f
	lit     = 0xffc060
	footing = -7 // how far walls reach down, so that they can stand on a terrace's edge
)

var up = geom.V3(0, 1, 0)

func box(m *craft.Mesh, rgb uint32, x, bottom, z, width, height, depth float32) {
	m.Box(craft.Hex(rgb), geom.V3(x, bottom+height/2, z), geom.V3(width, height, depth))
}

// oblong is a level rectangle about the Y axis.
func oblong(width, depth, y float32) []geom.Vec3 {
	x, z := width/2, depth/2
	return []geom.Vec3{{X: -x, Y: y, Z: -z}, {X: x, Y: y, Z: -z}, {X: x, Y: y, Z: z}, {X: -x, Y: y, Z: z}}
}

// prism draws a convex outline, given as pairs of X and Y, along Z.
func prism(m *craft.Mesh, rgb uint32, from, to float32, outline ...float32) {
	var back, front []geom.Vec3
	for ; len(outline) > 0; outline = outline[2:] {
		back, front = append(back, geom.V3(outline[0], outline[1], from)), append(front, geom.V3(outline[0], outline[1], to))
	}
	m.Loft(craft.Flat(rgb), back, front)
}

// arch fills from half an ellipse up to a height, and rims it with dressed stone.
func arch(m *craft.Mesh, half, spring, rise, top, depth float32) {
	const stones = 9
	for i := range stones {
		s0, c0 := geom.Sincos(math.Pi * float32(i) / stones)
		s1, c1 := geom.Sincos(math.Pi * float32(i+1) / stones)
		prism(m, stone, -depth/2, depth/2, half*c0, spring+rise*s0, half*c1, spring+rise*s1, half*c1, top, half*c0, top)
		proud, in, out := depth/2+0.08+0.06*float32(1-i%2), float32(-0.04), float32(0.42)
		prism(m, dressed, -proud, proud,
			(half+in)*c0, spring+(rise+in)*s0, (half+in)*c1, spring+(rise+in)*s1, (half+out)*c1, spring+(rise+out)*s1, (half+out)*c0, spring+(rise+out)*s0)
	}
}

// battlement is a corbelled parapet along X.
func battlement(m *craft.Mesh, y, length, depth float32) {
	box(m, dressed, 0, y-0.5, 0, length, 0.5, depth+0.5)
	for x := 1 - length/2; x < length/2; x += 2 {
		box(m, stone, x, y, 0, 1.15, 0.85, depth+0.3)
		box(m, dressed, x, y+0.85, 0, 1.3, 0.15, depth+0.45)
		box(m, dressed, x, y-0.95, 0, 0.35, 0.45, depth+0.36)
	}
}

// window is a pointed light in a frame, on a wall that faces +Z.
func window() *craft.Mesh {
	m := &craft.Mesh{}
	prism(m, dressed, -0.2, 0.07, -0.45, -0.15, 0.45, -0.15, 0.45, 1.15, 0, 1.7, -0.45, 1.15)
	prism(m, lit, -0.1, 0.09, -0.27, 0, 0.27, 0, 0.27, 1.08, 0, 1.42, -0.27, 1.08)
	box(m, 0x30241c, 0, 0, 0.08, 0.06, 1.38, 0.06)
	return m
}

// wall is 8 m along X, and 5 m high.
func wall() *craft.Mesh {
	m := &craft.Mesh{Roughness: 1}
	m.Loft(craft.Flat(stone), oblong(8, 2.8, footing), oblong(8, 1.7, 0), oblong(8, 1.7, 0.6), oblong(8, 1.4, 0.8), oblong(8, 1.4, 4.5))
	battlement(m, 5, 8, 1.4)
	return m
}

// gate takes the place of a wall, and has a way 4 m wide.
func gate() *craft.Mesh {
	m := &craft.Mesh{Roughness: 1}
	for _, side := range []float32{-1, 1} {
		box(m, stone, 3*side, footing, 0, 2, 6.5-footing, 2.2)
		box(m, dressed, 2.2*side, 0, 0, 0.5, 2.6, 2.4)
	}
	arch(m, 2, 2.6, 2, 6.5, 2.2)
	battlement(m, 7, 8, 2.2)
	return m
}

// turret is round, with a slate cone on an overhanging top.
func turret(radius, height float32, floors ...float32) *craft.Mesh {
	const sides = 12
	m, wide := &craft.Mesh{Roughness: 1}, radius+0.45
	m.Lathe(craft.Flat(stone), sides, radius+0.9, footing, radius+0.2, 0, radius+0.2, 0.6, radius, 0.9, radius, height-0.7)
	m.Lathe(craft.Flat(dressed), sides, radius, height-0.8, wide, height-0.2, wide, height)
	m.Lathe(craft.Flat(stone), sides, wide-0.08, height, wide-0.08, height+2.1)
	m.Lathe(craft.Flat(slate), sides, wide+0.6, height+2, 0.72*wide, height+2+0.55*wide, 0.3*wide, height+2+1.3*wide, 0.06, height+2+2*wide)
	m.Lathe(craft.Flat(0xd9a441), 4, 0.07, height+1.8+2*wide, 0.05, height+4+2*wide)
	pierce := func(side int, radius, y, scale float32) {
		turn := geom.AxisAngle(up, 2*math.Pi*(float32(side)+0.5)/sides)
		m.Add(window(), turn.Rotate(geom.V3(0, y, 0.966*radius)), turn, scale)
	}
	for side := 0; side < sides; side += 3 {
		pierce(side+2, wide-0.08, height+0.5, 0.7)
		for _, y := range floors {
			pierce(side, radius, y, 0.8)
		}
	}
	return m
}

func tower() *craft.Mesh { return turret(2.6, 9.5, 5.8) }

// keep is 16 m wide, and its front is 5 m from its middle.
func keep() *craft.Mesh {
	m, none := &craft.Mesh{Roughness: 1}, geom.QuatIdentity()
	m.Loft(craft.Flat(stone), oblong(18, 12, footing), oblong(16, 10, 1), oblong(16, 10, 14))
	box(m, dressed, 0, 5.6, 0, 16.3, 0.3, 10.3)
	parapet := &craft.Mesh{}
	battlement(parapet, 14.4, 12, 0.5)
	m.Add(parapet, geom.V3(0, 0, 4.9), none, 1)
	m.Loft(craft.Flat(slate), oblong(15, 8.6, 14), oblong(9, 0.1, 19.5))
	for _, side := range []float32{-1, 1} {
		m.Add(turret(1.9, 16), geom.V3(7.6*side, 0, 4.6), none, 1)
		for _, at := range []geom.Vec2{{X: 4.2, Y: 6.8}, {X: 4.2, Y: 10.4}, {X: 1.5, Y: 10.4}} {
			m.Add(window(), geom.V3(at.X*side, at.Y, 5), none, 1.3)
		}
	}
	m.Add(turret(2.9, 22.5, 18.6), geom.V3(0, 0, -0.5), none, 1)
	m.Add(window(), geom.V3(0, 0.4, 5.25), none, 3)
	return m
}

// stairs are a metre wide, and climb 3.6 m in 6.3 m towards -Z.
func stairs() *craft.Mesh {
	const steps, rise, tread = 18, 0.2, 0.35
	m := &craft.Mesh{Roughness: 1}
	for i := range steps {
		y, z := rise*float32(i+1), -tread*(float32(i)+0.5)
		box(m, 0x8f8579, 0, 0, z, 1, y-0.07, tread)
		box(m, dressed, 0, y-0.07, z+0.02, 1, 0.07, tread+0.04)
	}
	return m
}

// bridge is one span of 7 m along X, with its deck at the origin.
func bridge() *craft.Mesh {
	m := &craft.Mesh{Roughness: 1}
	arch(m, 2.6, -2.1, 1.45, 0, 4.6)
	for _, side := range []float32{-1, 1} {
		box(m, stone, 3.05*side, -5, 0, 0.9, 5, 4.6)
		box(m, stone, 0, 0, 2.15*side, 7, 0.55, 0.4)
		box(m, dressed, 0, 0.55, 2.15*side, 7, 0.14, 0.55)
		pier := &craft.Mesh{}
		pier.Lathe(craft.Flat(stone), 6, 0.95, -5, 0.62, -0.5, 0.62, 0.8)
		pier.Lathe(craft.Flat(dressed), 6, 0.72, 0.8, 0.72, 1)
		m.Add(pier, geom.V3(-3.5, 0, 2.45*side), geom.QuatIdentity(), 1)
	}
	return m
}

// fountain has a basin 4 m square.
func fountain() *craft.Mesh {
	m, rim := &craft.Mesh{Roughness: 1}, &craft.Mesh{}
	box(rim, stone, 0.2, 0, 2.2, 4.4, 0.45, 0.4)
	box(rim, dressed, 0.28, 0.45, 2.2, 4.4, 0.14, 0.56)
	for side := range 4 {
		m.Add(rim, geom.Vec3{}, geom.AxisAngle(up, math.Pi/2*float32(side)), 1)
	}
	m.Lathe(craft.Flat(dressed), 8, 0.6, 0, 0.5, 0.55, 0.25, 0.75, 0.22, 1.25, 0.95, 1.55, 0.95, 1.68)
	m.Lathe(craft.Flat(dressed), 8, 0.2, 1.6, 0.12, 2.15, 0.26, 2.3)
	return m
}

// beacon is a great bowl on three steps, whose rim is 2 m up.
func beacon() *craft.Mesh {
	m := &craft.Mesh{Roughness: 1}
	for step := range 3 {
		radius, y := 2.9-0.55*float32(step), 0.2*float32(step)
		m.Lathe(craft.Flat(dressed), 12, radius, y, radius, y+0.2)
	}
	m.Lathe(craft.Flat(stone), 8, 0.9, 0.6, 0.6, 0.9, 0.55, 1.3)
	m.Lathe(craft.Flat(0xc08a3e), 12, 0.5, 1.3, 1.15, 1.65, 1.35, 2, 1.2, 2)
	return m
}
