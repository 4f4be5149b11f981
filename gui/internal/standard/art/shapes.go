package main

import "math"

// A point is in the interface's pixels, from the middle of a shape. Y goes down.
type point struct{ x, y float64 }

// A field gives a point's distance from an outline, which is negative inside.
type field func(point) float64

// An ink gives a texel's opacity, from 0 to 1.
type ink func(point) float64

type shape struct {
	name          string
	width, height int
	corner        int // of a frame; 0 for an image in one piece
	ink           ink
}

const (
	boxRadius   = 5
	panelRadius = 8
	pillRadius  = 3
	markSize    = 18 // of a check box and a radio button
	iconSize    = 16
	penWidth    = 1.6

	// A shadow reaches so far beyond its panel, and falls so far below it.
	shadowReach, shadowDrop = 20, 4
	// middle is the size of the part of a frame that is stretched.
	middle = 2
)

// shapes returns all that the picture holds, the tallest first.
func shapes() []shape {
	mark, disc := rounded(markSize, markSize, 4), rounded(markSize, markSize, markSize/2)
	const switchWidth = 32
	slot := rounded(switchWidth, markSize, markSize/2)
	return []shape{
		shadow(),
		frame("Panel", panelRadius, fill), frame("PanelLine", panelRadius, outline(1)),
		{"Square", markSize, markSize, 0, fill(mark)},
		{"SquareLine", markSize, markSize, 0, outline(1)(mark)},
		{"SquareRing", markSize, markSize, 0, outline(2)(mark)},
		{"Disc", markSize, markSize, 0, fill(disc)},
		{"DiscLine", markSize, markSize, 0, outline(1.2)(disc)},
		{"DiscRing", markSize, markSize, 0, outline(2)(disc)},
		{"Switch", switchWidth, markSize, 0, fill(slot)},
		{"SwitchRing", switchWidth, markSize, 0, outline(2)(slot)},
		icon("Knob", rounded(12, 12, 6)),
		icon("Dot", rounded(8, 8, 4)),
		icon("Check", stroke(2, point{-4, 0.4}, point{-1.3, 3}, point{4, -3})),
		icon("Close", union(stroke(penWidth, point{-4, -4}, point{4, 4}), stroke(penWidth, point{4, -4}, point{-4, 4}))),
		icon("Plus", union(rounded(10, 2, 1), rounded(2, 10, 1))),
		icon("Minus", rounded(10, 2, 1)),
		icon("Up", stroke(penWidth, point{-3.5, 1.75}, point{0, -1.75}, point{3.5, 1.75})),
		icon("Down", stroke(penWidth, point{-3.5, -1.75}, point{0, 1.75}, point{3.5, -1.75})),
		icon("Left", stroke(penWidth, point{1.75, -3.5}, point{-1.75, 0}, point{1.75, 3.5})),
		icon("Right", stroke(penWidth, point{-1.75, -3.5}, point{1.75, 0}, point{-1.75, 3.5})),
		icon("Grip", union(stroke(1, point{-3, 4}, point{4, -3}), stroke(1, point{1, 4}, point{4, 1}))),
		frame("Box", boxRadius, fill), frame("BoxLine", boxRadius, outline(1)), frame("BoxRing", boxRadius, outline(2)),
		frame("Pill", pillRadius, fill),
		{"Solid", middle, middle, 0, func(point) float64 { return 1 }},
	}
}

func icon(name string, f field) shape { return shape{name, iconSize, iconSize, 0, fill(f)} }

// frame is a rounded rectangle in nine parts.
func frame(name string, radius int, pen func(field) ink) shape {
	side := 2*radius + middle
	return shape{name, side, side, radius, pen(rounded(float64(side), float64(side), float64(radius)))}
}

// shadow is the frame around a panel. It leaves the panel's own place clear, so that one may be translucent.
func shadow() shape {
	const (
		corner = shadowReach + 2*panelRadius
		side   = 2*corner + middle
		blur   = (shadowReach - shadowDrop) / 2.5
	)
	panel := rounded(side-2*shadowReach, side-2*shadowReach, panelRadius)
	return shape{"Shadow", side, side, corner, func(p point) float64 {
		dropped := point{p.x, p.y - shadowDrop}
		return math.Erfc(panel(dropped)/blur/math.Sqrt2) / 2 * cover(-panel(p)-0.5)
	}}
}

// cover is how much of a texel lies inside an outline that is at some distance from its middle.
func cover(distance float64) float64 { return min(max(0.5-distance*density, 0), 1) }

func fill(f field) ink { return func(p point) float64 { return cover(f(p)) } }

// outline returns a pen for the inner rim of a shape.
func outline(width float64) func(field) ink {
	return func(f field) ink { return func(p point) float64 { return cover(f(p)) - cover(f(p)+width) } }
}

func rounded(width, height, radius float64) field {
	return func(p point) float64 {
		x, y := math.Abs(p.x)-width/2+radius, math.Abs(p.y)-height/2+radius
		return math.Hypot(max(x, 0), max(y, 0)) + min(max(x, y), 0) - radius
	}
}

// stroke is a line through some points, with round ends.
func stroke(width float64, points ...point) field {
	return func(p point) float64 {
		nearest := math.Inf(1)
		for i, b := range points[1:] {
			a := points[i]
			dx, dy := b.x-a.x, b.y-a.y
			along := min(max(((p.x-a.x)*dx+(p.y-a.y)*dy)/(dx*dx+dy*dy), 0), 1)
			nearest = min(nearest, math.Hypot(p.x-a.x-along*dx, p.y-a.y-along*dy))
		}
		return nearest - width/2
	}
}

func union(a, b field) field { return func(p point) float64 { return min(a(p), b(p)) } }
