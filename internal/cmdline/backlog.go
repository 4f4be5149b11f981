package cmdline

import (
	"bytes"
	"io"
	"log/slog"
	"strings"
	"sync"

	"github.com/carina-engine/carina/app"
)

// What the console keeps of all that is printed.
const (
	KeptLines   = 5000
	keptBytes   = 1 << 20 // of what waits to be shown
	LongestLine = 1 << 14 // bytes
)

// A Tone is a kind of line, which has its colour.
type Tone uint8

// The tones.
const (
	Plain Tone = iota
	Faint
	Echo
	Warning
	Failure
	Tones // how many there are
)

// A Piece is a line with its line break, or a part of one.
type Piece struct {
	Text string
	Tone Tone
	// Apart makes it start a line, also after one that has not ended.
	Apart bool
}

// A Backlog holds the newest of what has yet to be shown. Any goroutine may write to it.
type Backlog struct {
	mu     sync.Mutex
	pieces []Piece
	bytes  int
	counts [Tones]int
}

// Write takes one message of the log or of a script, and tells its tone by how it starts.
func (b *Backlog) Write(message []byte) (int, error) {
	tone := Plain
	if bytes.HasPrefix(message, []byte("error: ")) {
		tone = Failure
	} else if bytes.HasPrefix(message, []byte("warning: ")) {
		tone = Warning
	}
	b.add(string(message), tone, tone != Plain)
	return len(message), nil
}

func (b *Backlog) add(text string, tone Tone, apart bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.counts[tone]++
	for line := range strings.Lines(text) {
		if len(line) > LongestLine {
			line = strings.ToValidUTF8(line[:LongestLine], "") + "…\n"
		} else if len(line) < len(text) {
			line = strings.Clone(line) // or it would keep all of a large text
		}
		b.pieces, b.bytes = append(b.pieces, Piece{line, tone, apart}), b.bytes+len(line)
		for len(b.pieces) > KeptLines || b.bytes > keptBytes {
			b.bytes -= len(b.pieces[0].Text)
			b.pieces[0], b.pieces = Piece{}, b.pieces[1:]
		}
	}
}

// Drain empties the backlog into a function, which may write to it.
func (b *Backlog) Drain(show func(Piece)) {
	b.mu.Lock()
	pieces := b.pieces
	b.pieces, b.bytes = nil, 0
	b.mu.Unlock()
	for _, p := range pieces {
		show(p)
	}
}

// Say adds a text on lines of its own.
func (b *Backlog) Say(text string, tone Tone) { b.add(text+"\n", tone, true) }

// Counts returns how many messages of each tone there have been, dropped ones included.
func (b *Backlog) Counts() [Tones]int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.counts
}

// Follow copies what goes to an App's Log and Stdout from now on.
func (b *Backlog) Follow(a *app.App) {
	a.Log = slog.New(slog.NewMultiHandler(a.Log.Handler(), app.NewLog(b).Handler()))
	a.Stdout = io.MultiWriter(b, a.Stdout)
}
