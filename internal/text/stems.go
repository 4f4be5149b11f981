package text

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"

	"github.com/carina-engine/carina/geom"
)

// Stems are fitted to pixels by rules like those of FreeType's automatic hinter, because skins made with that
// size their widgets by the widths that it gives.

// side is an upright stretch of a glyph's outline, in pixels.
type side struct {
	x, bottom, top float32
	reach          float32 // its height with the bends at its ends
	left           bool    // the ink is to its right
	curved         bool
	facing         int // the side that it most likely forms a stem with, or -1
	column         int // or -1 if it is too short to count
}

// column is the sides that lie above each other, and where they are moved to.
type column struct {
	from, to     float32
	left, curved bool
	partner      int // the other edge of its stem, or -1
	leader       int // the column that it follows as a serif does, or -1
	settled      bool
}

type outlinePoint struct {
	geom.Vec2
	control bool
}

// sidesOf finds a glyph's upright stretches, at scale pixels to the unit.
func sidesOf(face *Face, id uint32, scale float32) (sides []side) {
	var contour []outlinePoint
	var area float32
	finish := func() {
		if n := len(contour); n > 1 && contour[0].Vec2 == contour[n-1].Vec2 {
			contour = contour[:n-1]
		}
		for i, p := range contour {
			area += p.Cross(contour[(i+1)%len(contour)].Vec2)
		}
		sides, contour = appendSides(sides, contour, scale*float32(face.Upem())), contour[:0]
	}
	for _, s := range outlineOf(face, id) {
		if s.Op == opentype.SegmentOpMoveTo {
			finish()
		}
		points := s.ArgsSlice()
		for i, p := range points {
			contour = append(contour, outlinePoint{geom.V2(p.X*scale, p.Y*scale), i < len(points)-1})
		}
	}
	finish()
	for i := range sides {
		sides[i].left = sides[i].left == (area < 0) // TrueType's contours run clockwise, and PostScript's do not
	}
	return sides
}

func appendSides(sides []side, contour []outlinePoint, em float32) []side {
	at := func(i int) outlinePoint { return contour[(i+len(contour))%len(contour)] }
	// heading is 1 for a step up, -1 for one down, and 0 for one that slants or is level.
	heading := func(i int) int {
		if d := at(i + 1).Sub(at(i).Vec2); abs(d.Y) > 14*abs(d.X) {
			return cmp.Compare(d.Y, 0)
		}
		return 0
	}
	for first := range contour {
		way := heading(first)
		if way == 0 || heading(first-1) == way {
			continue
		}
		last, low, high := first, at(first).Vec2, at(first).Vec2
		var straight float32
		for ; heading(last) == way; last++ {
			low, high = low.Min(at(last+1).Vec2), high.Max(at(last+1).Vec2)
			if !at(last).control && !at(last+1).control {
				straight += abs(at(last+1).Y - at(last).Y)
			}
		}
		bends := max(float32(way)*(at(first).Y-at(first-1).Y), 0) + max(float32(way)*(at(last+1).Y-at(last).Y), 0)
		if high.X-low.X <= 1 {
			sides = append(sides, side{
				x: coarse((low.X + high.X) / 2), bottom: low.Y, top: high.Y, reach: high.Y - low.Y + bends/2, left: way > 0,
				curved: (at(first).control || at(last).control) && straight < em/14, facing: -1, column: -1,
			})
		}
	}
	return sides
}

// pair lets each side face the one across the ink that is nearest to the usual stem's width and overlaps most.
func pair(sides []side, em, usual float32) {
	best := slices.Repeat([]float32{math.MaxFloat32}, len(sides))
	for i, a := range sides {
		for j, b := range sides {
			overlap := min(a.top, b.top) - max(a.bottom, b.bottom)
			if !a.left || b.left || b.x <= a.x || overlap < em/256 {
				continue
			}
			excess := max((b.x-a.x)/usual-1, 0)
			cost := 350*excess*excess + 3*em/overlap
			if cost < best[i] {
				best[i], sides[i].facing = cost, j
			}
			if cost < best[j] {
				best[j], sides[j].facing = cost, i
			}
		}
	}
}

// usualStem returns the width in pixels of the thinner side of a face's o.
func usualStem(face *Face, em float32) float32 {
	id, _ := face.NominalGlyph('o')
	sides, width := sidesOf(face, uint32(id), em/float32(face.Upem())), em
	pair(sides, em, em/32)
	for i, s := range sides {
		if s.facing >= 0 && sides[s.facing].facing == i {
			width = min(width, abs(s.x-sides[s.facing].x))
		}
	}
	if width == em {
		return em / 40
	}
	return width
}

// pixelHeight returns the height that comes to a pixel once lower-case letters are stretched to whole rows. It
// is a whole number of the face's units, less a margin for rounding.
func pixelHeight(face *Face, scale float32) float32 {
	top := topOf(face, 'o')
	rows := float32(math.Floor(float64(coarse(top*scale)) + 0.625))
	if rows < 1 {
		return 1
	}
	return (round(top/rows) - 0.25) * scale
}

// columnsOf gathers sides into columns, from left to right. Those that reach less than least do not count.
func columnsOf(sides []side, usual, least float32) (columns []column) {
	isSerif := func(i int) bool { return sides[i].facing >= 0 && sides[sides[i].facing].facing != i }
	find := func(s side) int {
		return slices.IndexFunc(columns, func(c column) bool { return c.left == s.left && abs(c.from-s.x) < min(usual/5, 0.25) })
	}
	counts := func(i int) bool { return sides[i].reach >= 1.5*least || sides[i].reach >= least && !isSerif(i) }
	for i, s := range sides {
		if counts(i) && find(s) < 0 {
			columns = append(columns, column{from: s.x, left: s.left, curved: s.curved, partner: -1, leader: -1})
		}
	}
	slices.SortStableFunc(columns, func(a, b column) int { return cmp.Compare(a.from, b.from) })
	for i, s := range sides {
		if counts(i) {
			sides[i].column = find(s)
		}
	}
	for i, s := range sides {
		if s.column < 0 || s.facing < 0 {
			continue
		}
		c, other := &columns[s.column], sides[s.facing]
		link := &c.partner
		if isSerif(i) {
			link, other = &c.leader, sides[other.facing]
		}
		if other.column >= 0 && other.column != s.column && (*link < 0 || abs(other.x-s.x) < abs(columns[*link].from-c.from)) {
			*link = other.column
		}
	}
	return columns
}

// stemWidth makes stems of nearly the usual width equal, and keeps others from ending in the middle of a pixel.
func stemWidth(width, usual float32, curved bool) float32 {
	if usual < 0.625 {
		return width
	}
	if curved && width < 1.25 {
		width = 1
	}
	width = max(width, 0.875)
	whole := float32(math.Floor(float64(width)))
	switch part := width - whole; {
	case abs(width-usual) < 0.625:
		return max(usual, 0.75)
	case width >= 3:
		return round(width)
	case part < 0.5:
		return whole + min(part, 10.0/64)
	default:
		return whole + max(part, 54.0/64)
	}
}

// stemStart returns where a stem goes that would have its middle at a place. A thin one covers one column of
// pixels fully, and a thick one has one edge between two columns.
func stemStart(middle, was, width float32, first bool) float32 {
	nearest := func(a, b float32) float32 {
		if abs(a+width/2-middle) < abs(b+width/2-middle) {
			return a
		}
		return b
	}
	switch {
	case width <= 1:
		return nearest(round(middle)-0.5-width/2, round(middle)+0.5-width/2)
	case width < 1.5:
		return nearest(round(middle)-38.0/64-width/2, round(middle)+26.0/64-width/2)
	case first:
		return round(middle - was/2)
	}
	return nearest(round(middle-was/2), round(middle+was/2)-width)
}

// settle moves the stems onto the pixels, and the other columns along with them.
func settle(columns []column, usual float32) {
	var drift float32 // of the first stem
	first := true
	for i := range columns {
		c := &columns[i]
		if c.settled || c.partner < 0 {
			continue
		}
		other := &columns[c.partner]
		was := other.from - c.from
		width := float32(math.Copysign(float64(stemWidth(abs(was), usual, c.curved)), float64(was)))
		if other.settled {
			c.to = other.to - width
		} else {
			c.to = stemStart(c.from+drift+was/2, was, width, first)
			other.to = c.to + width
		}
		if c.settled, other.settled = true, true; first {
			drift, first = c.to-c.from, false
		}
	}
	// The three legs of an m stay evenly spaced.
	if len(columns) == 6 && columns[4].partner == 5 && abs(columns[0].from+columns[4].from-2*columns[2].from) < 0.125 {
		off := 2*columns[2].to - columns[0].to - columns[4].to
		columns[4].to, columns[5].to = columns[4].to+off, columns[5].to+off
	}
	for i := range columns {
		c := &columns[i]
		next := slices.IndexFunc(columns[i:], func(c column) bool { return c.settled })
		switch {
		case c.settled:
		case c.leader >= 0 && columns[c.leader].settled && abs(c.from-columns[c.leader].from) < 1.25:
			c.to = c.from + columns[c.leader].to - columns[c.leader].from
		case first:
			c.to = round(c.from)
			first = false
		case i > 0 && next > 0:
			c.to = moved([]column{columns[i-1], columns[i+next]}, c.from)
		default:
			anchor := columns[max(slices.IndexFunc(columns, func(c column) bool { return c.settled }), 0)]
			c.to = anchor.to + round(2*(c.from-anchor.from))/2
		}
		if c.settled = true; i > 0 {
			c.to = max(c.to, columns[i-1].to)
		}
	}
}

// moved returns where a place goes when the columns do.
func moved(columns []column, x float32) float32 {
	for i, c := range columns {
		switch {
		case x > c.from:
		case i == 0:
			return x + c.to - c.from
		default:
			before := columns[i-1]
			return before.to + (x-before.from)*(c.to-before.to)/(c.from-before.from)
		}
	}
	if n := len(columns); n > 0 {
		return x + columns[n-1].to - columns[n-1].from
	}
	return x
}

// maxSides bounds the work spent on one glyph.
const maxSides = 200

// fitStems moves a glyph's stems onto the pixels of an em of a width. It returns the moves, and the whole
// number of pixels that the glyph then advances by.
func fitStems(face *Face, id uint32, em float32) (columns []column, advance float32) {
	scale := em / float32(face.Upem())
	advance = coarse(face.HorizontalAdvance(font.GID(id)) * scale)
	sides := sidesOf(face, id, scale)
	if len(sides) > maxSides {
		return nil, round(advance)
	}
	usual := usualStem(face, em)
	pair(sides, em, usual)
	if columns = columnsOf(sides, usual, pixelHeight(face, scale)); len(columns) < 2 {
		return nil, round(advance)
	}
	settle(columns, usual)
	// The gaps on either side keep their size as far as whole pixels allow, and a narrow one does not close.
	first, last := columns[0], columns[len(columns)-1]
	gap := func(was, edge float32) float32 {
		if was < 0.375 {
			was += 0.125
		}
		if to := round(edge + was); to > edge+1.0/128 || was <= 0.125 {
			return to
		}
		return round(edge+was) + 1
	}
	const tie = 1.0 / 256 // makes the mirrored gap round its halves to the right too
	start, end := -gap(first.from, -first.to-tie), gap(advance-last.from, last.to)
	for i := range columns {
		columns[i].to -= start
	}
	if keepsWidth(face, id) {
		return columns, round(advance)
	}
	return columns, end - start
}

// keepsWidth reports whether a glyph must line up with others: it is a digit, or its face is monospaced.
func keepsWidth(face *Face, id uint32) bool {
	width := func(r rune) float32 {
		g, _ := face.NominalGlyph(r)
		return face.HorizontalAdvance(g)
	}
	for digit := '0'; digit <= '9'; digit++ {
		if g, _ := face.NominalGlyph(digit); uint32(g) == id {
			return width('0') == width('1')
		}
	}
	return width('i') == width('M')
}

// coarse rounds to 64ths of a pixel, which decides the ties as FreeType does.
func coarse(v float32) float32 { return round(64*v) / 64 }

func abs(v float32) float32   { return max(v, -v) }
func round(v float32) float32 { return float32(math.Floor(float64(v) + 0.5)) }
