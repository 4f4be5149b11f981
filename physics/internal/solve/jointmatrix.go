package solve

// skyline is a symmetric matrix that keeps each row from its first entry that is
// not zero up to the diagonal. Factorizing fills in nothing outside that.
type skyline struct {
	starts []int32 // of each row in values, and the end of the last
	values []float64
}

func (m skyline) line(i int) []float64 { return m.values[m.starts[i]:m.starts[i+1]] }

// factorize replaces m with L and the inverse of D, where m = L D Lᵀ. A row that
// adds nothing to those before it gets a zero there, and so no impulse.
func (m skyline) factorize() {
	for i := range len(m.starts) - 1 {
		line := m.line(i)
		last := len(line) - 1
		first := i - last
		for k := 1; k < last; k++ {
			above := m.line(first + k)
			n := min(k, len(above)-1)
			line[k] -= inner(line[k-n:k], above[len(above)-1-n:])
		}
		pivot := line[last]
		for k, scaled := range line[:last] {
			line[k] = scaled * m.values[m.starts[first+k+1]-1]
			pivot -= scaled * line[k]
		}
		if pivot > 1e-11*line[last] {
			line[last] = 1 / pivot
		} else {
			line[last] = 0
		}
	}
}

// solve replaces x with the solution of m y = x, once m is factorized.
func (m skyline) solve(x []float64) {
	for i := range x {
		line := m.line(i)
		x[i] -= inner(x[i+1-len(line):i], line)
	}
	for i := range x {
		x[i] *= m.values[m.starts[i+1]-1]
	}
	for i := len(x) - 1; i > 0; i-- {
		line, xi := m.line(i), x[i]
		before := x[i+1-len(line) : i]
		for k := range before {
			before[k] -= line[k] * xi
		}
	}
}

// inner returns the dot product of a with the start of b.
func inner(a, b []float64) (sum float64) {
	b = b[:len(a)]
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}
