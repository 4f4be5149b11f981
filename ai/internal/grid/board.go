package grid

import "math/bits"

// board holds a bit for each cell, line by line, so that a search passes 64 cells
// at once. Its lines are the grid's rows or its columns, and places count the border.
type board struct {
	words int // in a line
	open  []uint64
	// A straight run stops at a blocked cell, and at one beside which a wall has
	// just ended. These mark the stops of runs towards higher and lower places.
	ahead, behind []uint64
}

func newBoard(lines, length int) board {
	words := (length + 63) / 64
	n := words * lines
	all := make([]uint64, 3*n)
	return board{words, all[:n], all[n : 2*n], all[2*n:]}
}

func (b *board) line(line int) []uint64 { return b.open[line*b.words:][:b.words] }

func (b *board) flip(line, place int) { b.open[line*b.words+place>>6] ^= 1 << (place & 63) }

func (b *board) isOpen(line, place int) bool { return b.open[line*b.words+place>>6]>>(place&63)&1 != 0 }

// mark works out the stops of one word, unless it is in the border's lines.
func (b *board) mark(line, word int) {
	i := line*b.words + word
	if word < 0 || word >= b.words || i < b.words || i >= len(b.open)-b.words {
		return
	}
	ahead, behind := ^b.open[i], ^b.open[i]
	for _, side := range [2]int{i - b.words, i + b.words} {
		here := b.open[side]
		before, after := here<<1, here>>1
		if word > 0 {
			before |= b.open[side-1] >> 63
		}
		if word+1 < b.words {
			after |= b.open[side+1] << 63
		}
		ahead |= here &^ before
		behind |= here &^ after
	}
	b.ahead[i], b.behind[i] = ahead, behind
}

func (b *board) markAll() {
	for i := range b.open {
		b.mark(i/b.words, i%b.words)
	}
}

// markAround works out the stops that one cell bears on.
func (b *board) markAround(line, place int) {
	for l := line - 1; l <= line+1; l++ {
		for word := (place - 1) >> 6; word <= (place+1)>>6; word++ {
			b.mark(l, word)
		}
	}
}

// stop returns the first stop after a place, going by a step of 1 or -1.
func (b *board) stop(line, place, step int) int {
	start := line * b.words << 6
	if step > 0 {
		return nextBit(b.ahead, start+place+1, 0) - start
	}
	return previousBit(b.behind, start+place-1, 0) - start
}

// blocked, as the last argument of nextBit and previousBit, seeks a clear bit.
const blocked = ^uint64(0)

// nextBit returns the first set bit at or after from, in words that are each
// combined with invert, or -1.
func nextBit(words []uint64, from int, invert uint64) int {
	mask := ^uint64(0) << (from & 63)
	for i := from >> 6; i < len(words); i, mask = i+1, ^uint64(0) {
		if w := (words[i] ^ invert) & mask; w != 0 {
			return i<<6 + bits.TrailingZeros64(w)
		}
	}
	return -1
}

// previousBit is nextBit towards lower bits.
func previousBit(words []uint64, from int, invert uint64) int {
	mask := ^uint64(0) >> (^from & 63)
	for i := from >> 6; i >= 0; i, mask = i-1, ^uint64(0) {
		if w := (words[i] ^ invert) & mask; w != 0 {
			return i<<6 + bits.Len64(w) - 1
		}
	}
	return -1
}
