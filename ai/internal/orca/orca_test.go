package orca

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/carina-engine/carina/geom"
)

func within(r *rand.Rand, most float32) geom.Vec2 {
	sin, cos := geom.Sincos(2 * math.Pi * r.Float32())
	return geom.V2(cos, sin).Mul(most * (0.01 + 0.99*r.Float32()))
}

func TestDiscsThatKeepTheirLimitsDoNotMeetWithinTheHorizon(t *testing.T) {
	const radius, horizon = 1, 2
	r, s, bound := rand.New(rand.NewPCG(1, 1)), Solver{}, 0
	for range 5000 {
		offset, a, b, share := within(r, 6), within(r, 3), within(r, 3), r.Float32()
		if offset.Len() <= radius {
			continue
		}
		wishA, wishB := within(r, 3), within(r, 3)
		newA := s.Solve(nil, []Limit{Pair{offset, a.Sub(b), radius, share, 0.3}.Avoid(a, horizon, 1)}, wishA, 100, 0)
		newB := s.Solve(nil, []Limit{Pair{offset.Neg(), b.Sub(a), radius, 1 - share, 0.7}.Avoid(b, horizon, 1)}, wishB, 100, 0)
		closing := newA.Sub(newB)
		when := geom.Clamp(offset.Dot(closing)/closing.LenSq(), 0, horizon)
		least := offset.Distance(closing.Mul(when))
		if least < radius-1e-3 {
			t.Fatalf("%v apart at %v and %v, they come within %v", offset, a, b, least)
		}
		if least < radius+1e-3 {
			bound++
		}
	}
	if bound < 50 {
		t.Errorf("only %d pairs graze, so the limits take more room than they need", bound)
	}
}

func TestOverlappingDiscsPartInTheTimeGiven(t *testing.T) {
	l := Pair{Offset: geom.V2(0.4, 0), Radius: 1, Share: 0.5}.Avoid(geom.Vec2{}, 2, 0.1)
	if v := new(Solver).Solve(nil, []Limit{l}, geom.Vec2{}, 10, 0); v.Distance(geom.V2(-3, 0)) > 1e-4 {
		t.Errorf("it leaves at %v, want half of 0.6 m in 0.1 s", v)
	}
}

func TestNoSampledVelocityBeatsTheSolution(t *testing.T) {
	r, s := rand.New(rand.NewPCG(2, 2)), Solver{}
	worst := func(limits []Limit, v geom.Vec2) (most float32) {
		for _, l := range limits {
			most = max(most, l.excess(v))
		}
		return most
	}
	for range 500 {
		var firm, soft []Limit
		for range r.IntN(3) {
			firm = append(firm, Limit{within(r, 1).Normalize(), -r.Float32()})
		}
		for range r.IntN(8) {
			soft = append(soft, Limit{within(r, 1).Normalize(), 3*r.Float32() - 2})
		}
		wish := within(r, 3)
		v := s.Solve(firm, soft, wish, 2, 0)
		if !(v.Len() <= 2.001) || worst(firm, v) > 1e-3 {
			t.Fatalf("%v breaks the speed or %v", v, firm)
		}
		for range 300 {
			u := within(r, 2)
			if worst(firm, u) == 0 && (worst(soft, u) < worst(soft, v)-1e-3 || worst(soft, u) == 0 && u.Distance(wish) < v.Distance(wish)-1e-3) {
				t.Fatalf("%v beats %v for %v within %v and %v", u, v, wish, firm, soft)
			}
		}
	}
}
