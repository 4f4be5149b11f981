package grid

// detour is by how many cells a diagonal run may lengthen the best possible way
// before it waits its turn in the queue. Without it, a short search on open
// ground would sweep the whole grid.
const detour = 12

// jumper is a jump point search, which ignores costs. Of all shortest ways it
// follows only those that take diagonal steps as early as they can, and those
// turn only at the ends of walls. Its x and y count the border.
type jumper struct {
	*Grid
	*Scratch
	goalX, goalY int
	parent       int     // the cell being expanded
	limit        float64 // the total at which a diagonal run pauses
}

// jumpSearch reports whether one open cell leads to another, and leaves the way in the nodes.
func (g *Grid) jumpSearch(s *Scratch, from, to Cell) bool {
	s.begin(g, g.index(from))
	j, goal := jumper{Grid: g, Scratch: s, goalX: to[0] + 1, goalY: to[1] + 1}, g.index(to)
	for j.parent = s.next(); j.parent >= 0 && j.parent != goal; j.parent = s.next() {
		j.expand()
	}
	return j.parent == goal
}

func (j *jumper) expand() {
	n, c := j.nodes[j.parent], j.cell(j.parent)
	x, y := c[0]+1, c[1]+1
	j.limit = n.cost + octile(x-j.goalX, y-j.goalY) + detour
	switch d := lastStep(j.cell(int(n.parent)), c); {
	case d == Cell{}:
		for _, step := range [2]int{1, -1} {
			j.alongRow(x, y, step, 0)
			j.alongColumn(x, y, step, 0)
			j.diagonally(x, y, step, 1, 0)
			j.diagonally(x, y, step, -1, 0)
		}
	case d[1] == 0:
		j.alongRow(x, y, d[0], n.cost)
		for _, side := range [2]int{1, -1} {
			if j.rows.isOpen(y+side, x) && !j.rows.isOpen(y+side, x-d[0]) {
				j.alongColumn(x, y, side, n.cost)
				j.diagonally(x, y, d[0], side, n.cost)
			}
		}
	case d[0] == 0:
		j.alongColumn(x, y, d[1], n.cost)
		for _, side := range [2]int{1, -1} {
			if j.rows.isOpen(y, x+side) && !j.rows.isOpen(y-d[1], x+side) {
				j.alongRow(x, y, side, n.cost)
				j.diagonally(x, y, side, d[1], n.cost)
			}
		}
	default:
		j.alongRow(x, y, d[0], n.cost)
		j.alongColumn(x, y, d[1], n.cost)
		j.diagonally(x, y, d[0], d[1], n.cost)
	}
}

// alongRow runs to the goal or the next stop, and reports whether its first step was open.
func (j *jumper) alongRow(x, y, step int, cost float64) bool {
	end := j.rows.stop(y, x, step)
	if y == j.goalY && (j.goalX-x)*step > 0 && (end-j.goalX)*step > 0 {
		end = j.goalX
	}
	if !j.rows.isOpen(y, end) {
		return end != x+step
	}
	j.reach(end, y, cost+float64((end-x)*step))
	return true
}

// alongColumn is alongRow for a column.
func (j *jumper) alongColumn(x, y, step int, cost float64) bool {
	end := j.columns.stop(x, y, step)
	if x == j.goalX && (j.goalY-y)*step > 0 && (end-j.goalY)*step > 0 {
		end = j.goalY
	}
	if !j.columns.isOpen(x, end) {
		return end != y+step
	}
	j.reach(x, end, cost+float64((end-y)*step))
	return true
}

// diagonally runs until it is blocked, with straight runs from each cell on the way.
func (j *jumper) diagonally(x, y, dx, dy int, cost float64) {
	for free := j.rows.isOpen(y, x+dx) && j.rows.isOpen(y+dy, x); free && j.rows.isOpen(y+dy, x+dx); {
		x, y, cost = x+dx, y+dy, cost+diagonal
		if rest := octile(x-j.goalX, y-j.goalY); rest == 0 || cost+rest > j.limit {
			j.reach(x, y, cost)
			return
		}
		across, down := j.alongRow(x, y, dx, cost), j.alongColumn(x, y, dy, cost)
		free = across && down
	}
}

func (j *jumper) reach(x, y int, cost float64) {
	if at := y*j.stride + x; j.improves(at, cost) {
		j.enqueue(at, j.parent, cost, octile(x-j.goalX, y-j.goalY))
	}
}
