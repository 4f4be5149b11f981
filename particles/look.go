package particles

import (
	"cmp"
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/simd"
)

// look is what follows from an emitter's settings for drawing.
type look struct {
	texture     *drawlist.Texture
	sheet       *sheet     // the built-in texture, if it is one
	solid       *solid     // the model, if there is one
	tint        geom.Color // its effect's
	style       drawlist.SprayStyle
	first, last simd.Look // all that is needed, unless the style is packed
	lucky       bool      // particles differ by chance
	paced       bool      // there is a speed curve
	fades       bool      // some particle is not opaque
	margin      float32   // how far a billboard reaches from its place
}

// tables hold what changes over a particle's life.
type tables struct {
	size, speed table[float32]
	turn        table[float32] // the integral of the spin's curve
	color       table[[4]float32]
}

func lookUp(t *table[float32], share float32) float32 {
	i, f := locate(share)
	return t[i] + (t[i+1]-t[i])*f
}

func mix(a, b *[4]float32, f float32) (red, green, blue, alpha float32) {
	return a[0] + (b[0]-a[0])*f, a[1] + (b[1]-a[1])*f, a[2] + (b[2]-a[2])*f, a[3] + (b[3]-a[3])*f
}

func (p *pool) setLook(e *Emitter) {
	scale, bright := p.scale.X, cmp.Or(e.Brightness, 1)
	if e.Model != "" {
		bright = 1 // a tint cannot brighten, so the material does
	}
	light := func(c geom.Color) [4]float32 {
		l := drawlist.Linear(c)
		return [4]float32{l[0] * bright, l[1] * bright, l[2] * bright, l[3]}
	}
	p.first, p.last = simd.Look{Size: e.Size * scale, Color: light(e.Color)}, simd.Look{Size: e.EndSize * scale}
	if p.last.Color = p.first.Color; e.EndColor == (geom.Color{}) {
		p.last.Color[3] = 0
	} else {
		p.last.Color = light(e.EndColor)
	}

	p.style = drawlist.SprayStyle{Facing: drawlist.Facing(e.Facing), Lit: e.Lit, Softness: e.Softness * scale}
	if e.frames() > 1 {
		p.style.Columns, p.style.Rows = uint16(max(e.Columns, 1)), uint16(max(e.Rows, 1))
	} else if p.sheet != nil && p.sheet.side > 1 {
		p.style.Columns, p.style.Rows = uint16(p.sheet.side), uint16(p.sheet.side)
	}
	if e.Stretch > 0 {
		p.style.Facing = drawlist.Stretched
	}
	p.paced = len(e.SpeedOverLife) > 0
	p.lucky = e.SizeVariation+e.ColorVariation+e.RollVariation+e.SpinVariation > 0 || e.RandomFrame || e.Model != ""
	p.style.Packed = p.lucky || p.style.Facing != drawlist.ToCamera || p.style.Columns > 0 || e.Roll != 0 || e.Spin != 0 ||
		len(e.SizeOverLife)+len(e.ColorOverLife)+len(e.AlphaOverLife) > 0

	const halfDiagonal = 0.7072
	if p.margin = max(p.first.Size, p.last.Size) * halfDiagonal; len(e.SizeOverLife) > 0 {
		p.margin = p.first.Size * e.SizeOverLife.peak() * halfDiagonal
	}
	if p.style.Packed || p.paced {
		p.setTables(e)
	}
	if p.tinted() {
		p.dye()
	}
}

func (p *pool) tinted() bool { return p.tint != geom.Color{} }

// dye keeps only the brightness of each colour, since orange times blue is nearly black.
func (p *pool) dye() {
	tint := drawlist.Linear(p.tint)
	dye := func(c *[4]float32) {
		light := max(c[0], c[1], c[2])
		*c = [4]float32{light * tint[0], light * tint[1], light * tint[2], c[3] * min(tint[3], 1)}
	}
	dye(&p.first.Color)
	dye(&p.last.Color)
	if p.style.Packed || p.paced {
		for i := range p.tables.color {
			dye(&p.tables.color[i])
		}
		p.fades = p.fades || tint[3] < 1
	}
}

func (p *pool) setTables(e *Emitter) {
	if p.tables == nil {
		p.tables = new(tables)
	}
	t, start, end := p.tables, &p.first, &p.last
	t.speed.sample(e.SpeedOverLife.At)
	t.turn.sample(func(share float32) float32 { return float32(e.SpinOverLife.area(float64(share))) })
	t.size.sample(func(share float32) float32 {
		if len(e.SizeOverLife) > 0 {
			return start.Size * e.SizeOverLife.At(share)
		}
		return geom.Lerp(start.Size, end.Size, share)
	})
	stops := walker{Gradient: e.ColorOverLife}
	p.fades = false
	t.color.sample(func(share float32) (c [4]float32) {
		if c[0], c[1], c[2], c[3] = mix(&start.Color, &end.Color, share); len(e.AlphaOverLife) > 0 {
			c[3] = start.Color[3]
		}
		if len(e.ColorOverLife) > 0 {
			for i, factor := range stops.at(share) {
				c[i] = start.Color[i] * factor
			}
		}
		c[3] = geom.Clamp(c[3]*e.AlphaOverLife.At(share), 0, 1)
		p.fades = p.fades || c[3] < 1
		return c
	})
}

// walker reads a gradient at rising times. Making a colour linear is slow, and it does so once for each.
type walker struct {
	Gradient
	next          int // the first stop that lies ahead
	ready         bool
	behind, ahead [4]float32
}

func (w *walker) at(share float32) (c [4]float32) {
	if !w.ready {
		w.ready, w.ahead = true, drawlist.Linear(w.Gradient[0].Color)
	}
	for w.next < len(w.Gradient) && w.Gradient[w.next].At <= share {
		if w.next, w.behind = w.next+1, w.ahead; w.next < len(w.Gradient) {
			w.ahead = drawlist.Linear(w.Gradient[w.next].Color)
		}
	}
	if w.next == 0 || w.next == len(w.Gradient) {
		return w.ahead
	}
	from, to := w.Gradient[w.next-1].At, w.Gradient[w.next].At
	c[0], c[1], c[2], c[3] = mix(&w.behind, &w.ahead, (share-from)/(to-from))
	return c
}

// reach returns how far what is drawn can lie from a particle's place.
func (p *pool) reach() float32 {
	e := &p.settings
	if e.Stretch == 0 {
		return p.margin
	}
	push, pace := e.Turbulence*2, float32(1)
	for _, a := range p.attractors {
		push += geom.V2(a.Strength, a.Swirl).Len()
	}
	if p.paced {
		for _, s := range &p.tables.speed {
			pace = max(pace, s, -s)
		}
	}
	_, travel, _ := simd.Drift(e.Drag, e.Lifetime)
	fastest := (p.speed+max(e.Outward, -e.Outward)+push*travel)*p.scale.X + p.pull.Len()*travel
	if p.step.Dt > 0 {
		fastest += max(e.Inherit, -e.Inherit) * p.metres / p.step.Dt
	}
	return p.margin + fastest*pace*e.Stretch
}

// luckOf returns a particle's random bits, which stay the same all its life.
func luckOf(life float32) uint64 { return scramble(uint64(math.Float32bits(life))) }

// signed turns the low 16 bits into a number between -1 and 1.
func signed(bits uint64) float32 { return float32(int16(bits)) * (1. / 32768) }

// pack fills dst with the page's particles, in their own space.
func (pg *page) pack(dst []drawlist.PackedBillboard) {
	p := pg.pool
	e, t := &p.settings, p.tables
	sizeVariation, colorVariation := e.SizeVariation, e.ColorVariation
	stretched, turns := e.Stretch > 0, e.Spin != 0 || e.SpinVariation != 0
	frames := uint32(p.style.Columns) * uint32(p.style.Rows)
	for n := range dst {
		d, b, j := &dst[n], &pg.blocks[uint(n)/lanes], uint(n)%lanes
		age, life := b.Age[j], b.Life[j]
		share, luck := age/life, luckOf(life)
		i, f := locate(share)
		d.Position = geom.V3(b.X[j], b.Y[j], b.Z[j])
		d.Size = (t.size[i] + (t.size[i+1]-t.size[i])*f) * (1 - sizeVariation*fraction(luck))
		red, green, blue, alpha := mix(&t.color[i], &t.color[i+1], f)
		dim := 1 - colorVariation*fraction(luck>>12)
		d.RG, d.BA, d.Frame = drawlist.Pair(red*dim, green*dim), drawlist.Pair(blue*dim, alpha), 0
		if frames > 0 {
			d.Frame = p.frame(frames, age, share, luck)
		}
		if stretched {
			way := p.tail(geom.V3(b.VX[j], b.VY[j], b.VZ[j]), share)
			d.Turn, d.Frame = drawlist.Pair(way.X, way.Y), d.Frame|drawlist.Pair(way.Z, 0)
			continue
		}
		roll := e.Roll + e.RollVariation*signed(luck>>24)
		if turns {
			roll += (e.Spin + e.SpinVariation*signed(luck>>36)) * life * (t.turn[i] + (t.turn[i+1]-t.turn[i])*f)
		}
		d.Turn = math.Float32bits(roll)
	}
}

// tail returns the way from a stretched particle's far end to its place, in world space.
func (p *pool) tail(velocity geom.Vec3, share float32) geom.Vec3 {
	way := velocity.Mul(p.settings.Stretch * lookUp(&p.tables.speed, share))
	if p.settings.LocalSpace {
		return p.toWorld.Vector(way)
	}
	return way
}

// frame returns a particle's place in a flip-book, in steps.
func (p *pool) frame(frames uint32, age, share float32, luck uint64) uint32 {
	e, first := &p.settings, uint32(0)
	if e.RandomFrame {
		first = uint32(luck>>48) * frames >> 16 * drawlist.FrameSteps
	}
	switch {
	case e.FrameRate > 0:
		return (first + uint32(age*e.FrameRate*drawlist.FrameSteps)) % (frames * drawlist.FrameSteps)
	case e.RandomFrame:
		return first
	}
	return uint32(share * float32((frames-1)*drawlist.FrameSteps))
}
