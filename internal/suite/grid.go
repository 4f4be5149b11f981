package suite

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/carina-engine/carina/ai"
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
)

func gridWorkloads() []Workload {
	return []Workload{{Name: "ai/grid", N: 24, Target: 0.2, Make: makeGridPaths}}
}

const (
	mapSide  = 512
	roomSide = 16 // with one wall
)

// rooms returns a map of square rooms. Four walls in five have a door of 1 to 3 cells.
func rooms(r *rand.Rand) []float32 {
	costs := make([]float32, mapSide*mapSide)
	for i := range costs {
		if i%roomSide != 0 && i/mapSide%roomSide != 0 {
			costs[i] = 1
		}
	}
	door := func(corner, along int) {
		if width, at := 1+r.IntN(3), 1+r.IntN(roomSide-3); r.IntN(5) > 0 {
			for i := range width {
				costs[corner+(at+i)*along] = 1
			}
		}
	}
	for y := 0; y < mapSide; y += roomSide {
		for x := 0; x < mapSide; x += roomSide {
			door(y*mapSide+x, 1)
			door(y*mapSide+x, mapSide)
		}
	}
	return costs
}

// makeGridPaths finds n ways between cells at least 400 columns or rows apart.
// Both sides list every cell of each.
func makeGridPaths(n int) (Pair, error) {
	r := rand.New(rand.NewPCG(1, 1))
	costs := rooms(r)
	floor := newStar(costs)
	var trips [][2]ai.Cell
	for len(trips) < n {
		from, to := ai.Cell{r.IntN(mapSide), r.IntN(mapSide)}, ai.Cell{r.IntN(mapSide), r.IntN(mapSide)}
		apart := max(from[0]-to[0], to[0]-from[0], from[1]-to[1], to[1]-from[1])
		if apart >= 400 && floor.open[starIndex(from)] && floor.open[starIndex(to)] && floor.find(from, to) != nil {
			trips = append(trips, [2]ai.Cell{from, to})
		}
	}
	a, plugin := app.New(), &ai.Plugin{}
	a.Systems.SetWorkers(1)
	if err := a.Use(&scene.Plugin{}, &physics.Plugin{}, plugin); err != nil {
		return Pair{}, errors.Join(err, a.Close())
	}
	e := a.World.Spawn(ai.NavGrid{Columns: mapSide, Costs: costs})
	side := func(find func(from, to ai.Cell) []ai.Cell) Side {
		var sum uint64
		return Side{
			Pass: func() {
				for _, trip := range trips {
					sum = sum*31 + stepCounts(find(trip[0], trip[1]))
				}
			},
			Sum: func() uint64 { return sum },
		}
	}
	var path ai.GridPath
	return Pair{
		Engine: side(func(from, to ai.Cell) []ai.Cell {
			if _, err := plugin.FindGridPath(&path, e, from, to, ai.GridOptions{}); err != nil {
				panic(fmt.Errorf("ai/grid: %w", err))
			}
			return path.Points
		}),
		Floor: side(floor.find),
		Close: func() { _ = a.Close() }, // none of its plugins has anything to close
	}, nil
}

// stepCounts packs the numbers of a way's cells and diagonal steps, which all shortest ways share.
func stepCounts(path []ai.Cell) uint64 {
	counts := uint64(len(path)) << 32
	for i := 1; i < len(path); i++ {
		if path[i][0] != path[i-1][0] && path[i][1] != path[i-1][1] {
			counts++
		}
	}
	return counts
}

const (
	starStride = mapSide + 2 // a blocked border spares tests of bounds
	// Whole steps in the ratio of the square root of 2, to 1 part in 20 million.
	starStraight, starDiagonal = 2378, 3363
	// A key of the heap is the total, then the estimate to break ties, then the cell.
	starCellBits, starRestBits = 19, 21
)

// star is the floor: A* over flat arrays that it never clears, with a binary heap of plain integers.
type star struct {
	open  []bool
	nodes []starNode
	stamp uint32
	heap  []uint64
	path  []ai.Cell
}

type starNode struct{ cost, parent, stamp uint32 }

func starIndex(c ai.Cell) int { return (c[1]+1)*starStride + c[0] + 1 }

func newStar(costs []float32) *star {
	s := &star{open: make([]bool, starStride*starStride), nodes: make([]starNode, starStride*starStride)}
	for i, cost := range costs {
		s.open[starIndex(ai.Cell{i % mapSide, i / mapSide})] = cost != 0
	}
	return s
}

func (s *star) find(from, to ai.Cell) []ai.Cell {
	start, goal := starIndex(from), starIndex(to)
	s.stamp += 2 // one more marks a cell as expanded
	s.nodes[start], s.heap = starNode{stamp: s.stamp}, append(s.heap[:0], uint64(start))
	for len(s.heap) > 0 {
		at := int(s.pop() & (1<<starCellBits - 1))
		if at == goal {
			return s.trace(start, goal)
		} else if s.nodes[at].stamp != s.stamp {
			continue
		}
		s.nodes[at].stamp++
		dx, dy, soFar := at%starStride-1-to[0], at/starStride-1-to[1], s.nodes[at].cost
		step := func(free bool, x, y int, length uint32) bool {
			next := at + y*starStride + x
			if !free || !s.open[next] {
				return false
			}
			if n, cost := &s.nodes[next], soFar+length; n.stamp < s.stamp || cost < n.cost {
				*n = starNode{cost, uint32(at), s.stamp}
				across, down := max(dx+x, -dx-x), max(dy+y, -dy-y)
				rest := uint64(starStraight*max(across, down) + (starDiagonal-starStraight)*min(across, down))
				s.push(((uint64(cost)+rest)<<starRestBits|rest)<<starCellBits | uint64(next))
			}
			return true
		}
		east, west := step(true, 1, 0, starStraight), step(true, -1, 0, starStraight)
		south, north := step(true, 0, 1, starStraight), step(true, 0, -1, starStraight)
		step(east && south, 1, 1, starDiagonal)
		step(west && south, -1, 1, starDiagonal)
		step(east && north, 1, -1, starDiagonal)
		step(west && north, -1, -1, starDiagonal)
	}
	return nil
}

func (s *star) trace(start, goal int) []ai.Cell {
	s.path = s.path[:0]
	for at := goal; ; at = int(s.nodes[at].parent) {
		if s.path = append(s.path, ai.Cell{at%starStride - 1, at/starStride - 1}); at == start {
			slices.Reverse(s.path)
			return s.path
		}
	}
}

func (s *star) push(key uint64) {
	s.heap = append(s.heap, key)
	s.raise(len(s.heap)-1, key)
}

func (s *star) raise(i int, key uint64) {
	h := s.heap
	for i > 0 && key < h[(i-1)/2] {
		h[i], i = h[(i-1)/2], (i-1)/2
	}
	h[i] = key
}

// pop sinks the gap to the bottom, with no branch on the keys, and fills it from there.
func (s *star) pop() uint64 {
	h := s.heap
	top, n, i := h[0], len(h)-1, 0
	for child := 1; child < n; child = 2*i + 1 {
		child += int((h[child+1] - h[child]) >> 63)
		h[i], i = h[child], child
	}
	s.raise(i, h[n])
	s.heap = h[:n]
	return top
}
