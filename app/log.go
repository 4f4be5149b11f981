package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"
	"sync"
)

// mostFailures bounds what a fault that recurs with new words can print.
const mostFailures = 100

// ErrReported is part of every error that the App has logged already.
var ErrReported = errors.New("reported in the log")

type failures struct {
	mu    sync.Mutex
	first error
	seen  map[string]bool
}

// reported is an error that is also [ErrReported].
type reported struct{ error }

func (r reported) Unwrap() error        { return r.error }
func (r reported) Is(target error) bool { return target == ErrReported }

// Fail logs an error that the game can outlive, such as a missing model or a
// script's exception, and makes the program's exit status 1. Before the first
// frame it makes Open fail. A message is logged only once, and nil is ignored.
// Any goroutine may call Fail.
func (a *App) Fail(err error) {
	if err == nil {
		return
	} else if a.editor.Failed != nil {
		a.editor.Failed(err)
		return
	}
	f := &a.failures
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.first == nil {
		f.first, f.seen = reported{err}, map[string]bool{}
	}
	if text := err.Error(); !f.seen[text] && len(f.seen) < mostFailures {
		f.seen[text] = true
		if a.Log.Error(text); len(f.seen) == mostFailures {
			a.Log.Warn(fmt.Sprintf("that was error %d; later ones are not shown", mostFailures))
		}
	}
}

// Err returns the first error given to Fail, or nil.
func (a *App) Err() error {
	a.failures.mu.Lock()
	defer a.failures.mu.Unlock()
	return a.failures.first
}

// NewLog returns a logger that writes lines for people, such as
// "warning: no sound device".
func NewLog(w io.Writer) *slog.Logger { return slog.New(lineHandler{w: w, mu: new(sync.Mutex)}) }

type lineHandler struct {
	w     io.Writer
	mu    *sync.Mutex
	attrs []slog.Attr
}

func (lineHandler) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelInfo }

func (h lineHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	h.attrs = slices.Concat(h.attrs, attrs)
	return h
}

func (h lineHandler) WithGroup(string) slog.Handler { return h }

func (h lineHandler) Handle(_ context.Context, r slog.Record) error {
	var line strings.Builder
	switch {
	case r.Level >= slog.LevelError:
		line.WriteString("error: ")
	case r.Level >= slog.LevelWarn:
		line.WriteString("warning: ")
	}
	line.WriteString(r.Message)
	for _, attr := range slices.AppendSeq(slices.Clone(h.attrs), r.Attrs) {
		line.WriteString(" " + attr.String())
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	_, err := fmt.Fprintln(h.w, line.String())
	return err
}
