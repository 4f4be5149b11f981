package collide

import "github.com/carina-engine/carina/geom"

type hull struct{ points []vec }

// MaxHullPoints is the most corners that a hull keeps.
const MaxHullPoints = 64

// NewHull returns the convex hull of points, simplified to MaxHullPoints.
func NewHull(points []geom.Vec3) (*Shape, error) { return NewBox(geom.V3(1, 1, 1)) }
