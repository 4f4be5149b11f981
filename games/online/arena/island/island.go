// Package island is the plan of the online game's level. The colliders and the
// model are both made from it, so what a player sees is what stops them.
package island

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

// The main island is a disc about the origin, with its grass at a height of 0.
const (
	Radius = 19
	Lake   = -1.1 // the height of the water
)

// Kind is what a piece looks like.
type Kind uint8

// The kinds. Those before Wall are upright cylinders, and the rest are boxes.
const (
	Land Kind = iota
	Dais
	Column
	Brazier
	Tower
	Tree
	Wall
	Deck
	Crate
)

// Round reports whether the kind is a cylinder.
func (k Kind) Round() bool { return k < Wall }

// Piece is one solid.
type Piece struct {
	Kind Kind
	Foot geom.Vec3 // the middle of its underside
	Size geom.Vec3
	Yaw  float32
}

// Top returns the middle of the piece's upper side.
func (p Piece) Top() geom.Vec3 { return p.Foot.Add(geom.V3(0, p.Size.Y, 0)) }

// Around returns the point at a distance from the middle, a part of a full turn from +Z.
func Around(turn, distance, height float32) geom.Vec3 {
	sin, cos := geom.Sincos(2 * math.Pi * turn)
	return geom.V3(sin*distance, height, cos*distance)
}

// Stage is where a figure stands on the character screens.
func Stage() geom.Vec3 { return geom.V3(-1, 0.25, 28.5) }

// Pieces returns all solids.
func Pieces() (all []Piece) {
	round := func(kind Kind, foot geom.Vec3, radius, height float32) {
		all = append(all, Piece{Kind: kind, Foot: foot, Size: geom.V3(2*radius, height, 2*radius)})
	}
	box := func(kind Kind, x, y, z, width, height, depth, yaw float32) {
		all = append(all, Piece{kind, geom.V3(x, y, z), geom.V3(width, height, depth), yaw})
	}
	land := func(x, z, radius, top float32) { round(Land, geom.V3(x, -3, z), radius, 3+top) }

	land(0, 0, Radius, 0)
	round(Dais, geom.Vec3{}, 3.8, 0.25)
	round(Dais, geom.Vec3{}, 2.8, 0.5)
	round(Column, geom.V3(0, 0.5, 0), 0.6, 1.5)
	for i, height := range []float32{1.1, 3.6, 3.6, 1.1, 1.1, 3.6, 0.9, 1.1} {
		kind := Column
		if height == 1.1 {
			kind = Brazier
		}
		round(kind, Around((float32(i)+0.5)/8, 9.6, 0), 0.5, height)
	}

	// To the north is what is left of a castle.
	box(Wall, 0, 0, -16, 9, 2.4, 1.2, 0)
	for _, side := range []float32{-1, 1} {
		round(Tower, geom.V3(6*side, 0, -15.4), 2, 6.5)
		box(Wall, 9.3*side, 0, -13.4, 3.6, 1.2, 1, -0.7*side)
		// To the east and west are terraces, with stairs on their south.
		box(Wall, 14.5*side, 0, -1.5, 4.8, 1.5, 6, 0)
		for step := range 5 {
			box(Wall, 14.5*side, 0, 1.8+0.6*float32(step), 3, 1.25-0.25*float32(step), 0.6, 0)
		}
		box(Crate, 13.6*side, 0, -5.3, 1, 1, 1, 0.2*side)
		box(Crate, 7.6*side, 0, 12.4, 1, 1, 1, 0.5+side)
		for _, at := range []geom.Vec3{{X: 12.5, Z: 11.5}, {X: 15, Z: -8.8}, {X: 6.5, Z: 16.4}} {
			round(Tree, geom.V3(at.X*side, 0, at.Z), 0.3, 2.4)
		}
	}
	box(Crate, 8.8, 0, 12.1, 1.1, 1.1, 1.1, 0.1)
	box(Crate, 8.7, 1.1, 12.1, 0.9, 0.9, 0.9, 0.6)

	// To the south a bridge leads to an islet, and stones lead back.
	box(Deck, 0, -0.15, 22, 2.4, 0.2, 7.4, 0)
	land(0, 28.5, 3.6, 0)
	round(Dais, Stage().Sub(geom.V3(0, 0.25, 0)), 1, 0.25)
	land(6, 26.3, 1.2, 0.3)
	land(8.8, 23.4, 1.2, 0.6)
	land(9.8, 19.8, 1.2, 0.3)
	return all
}

// Coins returns the places of the coins.
func Coins() (all []geom.Vec3) {
	for i := range 8 {
		all = append(all, Around(float32(i)/8, 6.5, 0.9))
	}
	for i := range 4 {
		all = append(all, Around((float32(i)+0.5)/4, 13.5, 0.9))
	}
	for _, side := range []float32{-1, 1} {
		all = append(all, geom.V3(14.5*side, 2.4, -0.3), geom.V3(14.5*side, 2.4, -3), geom.V3(1.8*side, 1.4, 0))
	}
	return append(all, geom.V3(8.7, 2.9, 12.1), geom.V3(1.4, 0.9, 29.5), geom.V3(6, 1.2, 26.3), geom.V3(8.8, 1.5, 23.4), geom.V3(9.8, 1.2, 19.8))
}

// Starts returns the places where heroes appear.
func Starts() (all []geom.Vec3) {
	for _, turn := range []float32{0, 0.5, 0.25, 0.75, 0.125, 0.625, 0.375, 0.875} {
		all = append(all, Around(turn, 11, 0))
	}
	return all
}
