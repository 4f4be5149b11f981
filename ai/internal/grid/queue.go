package grid

// entry is a cell that waits to be expanded.
type entry struct {
	total float64 // the cost so far and the estimate of the rest
	rest  float32 // breaks ties, in favour of the cell nearer the goal
	at    int32
}

func (e entry) before(other entry) bool {
	return e.total < other.total || e.total == other.total && e.rest < other.rest
}

// queue is a binary heap. A cell that is reached more cheaply is pushed again.
type queue []entry

func (q *queue) push(e entry) {
	*q = append(*q, e)
	q.raise(len(*q)-1, e)
}

// raise puts e in the gap at i, or above it.
func (q *queue) raise(i int, e entry) {
	h := *q
	for i > 0 && e.before(h[(i-1)/2]) {
		h[i], i = h[(i-1)/2], (i-1)/2
	}
	h[i] = e
}

// pop sinks the gap to the bottom before it fills it, which halves the comparisons.
func (q *queue) pop() entry {
	h := *q
	top, n, i := h[0], len(h)-1, 0
	for child := 1; child < n; child = 2*i + 1 {
		if h[child+1].before(h[child]) && child+1 < n {
			child++
		}
		h[i], i = h[child], child
	}
	q.raise(i, h[n])
	*q = h[:n]
	return top
}
