package dropdown

import (
	"bytes"
	"strings"
	"sync"
)

// What the console keeps of all that is printed.
const (
	keptLines   = 5000
	keptBytes   = 1 << 20 // of what waits to be shown
	longestLine = 1 << 14 // bytes
)

// A tone is a kind of line, which has its colour.
type tone uint8

const (
	plain tone = iota
	faint
	echo
	warning
	failure
)

// A piece is a line with its line break, or a part of one.
type piece struct {
	text string
	tone tone
	// apart makes it start a line, also after one that has not ended.
	apart bool
}

// A backlog holds the newest of what has yet to be shown. Any goroutine may write to it.
type backlog struct {
	mu     sync.Mutex
	pieces []piece
	bytes  int
}

// Write takes one message of the log or of a script, and tells its tone by how it starts.
func (b *backlog) Write(message []byte) (int, error) {
	tone := plain
	if bytes.HasPrefix(message, []byte("error: ")) {
		tone = failure
	} else if bytes.HasPrefix(message, []byte("warning: ")) {
		tone = warning
	}
	b.add(string(message), tone, tone != plain)
	return len(message), nil
}

func (b *backlog) add(text string, tone tone, apart bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for line := range strings.Lines(text) {
		if len(line) > longestLine {
			line = strings.ToValidUTF8(line[:longestLine], "") + "…\n"
		} else if len(line) < len(text) {
			line = strings.Clone(line) // or it would keep all of a large text
		}
		b.pieces, b.bytes = append(b.pieces, piece{line, tone, apart}), b.bytes+len(line)
		for len(b.pieces) > keptLines || b.bytes > keptBytes {
			b.bytes -= len(b.pieces[0].text)
			b.pieces[0], b.pieces = piece{}, b.pieces[1:]
		}
	}
}

// drain empties the backlog into a function, which may write to it.
func (b *backlog) drain(show func(piece)) {
	b.mu.Lock()
	pieces := b.pieces
	b.pieces, b.bytes = nil, 0
	b.mu.Unlock()
	for _, p := range pieces {
		show(p)
	}
}
