package edits

import (
	"slices"
	"strings"
)

// What a history keeps at most, beyond its last step.
const (
	maxSteps     = 1000
	maxStepBytes = 64 << 20
)

// A step is an edit, with the selection before it.
type step struct {
	at                int
	removed, inserted string
	anchor, caret     int
}

func (s *step) size() int { return len(s.removed) + len(s.inserted) }

// absorb makes a keystroke that carries on from s a part of it. A new word or line starts a new step.
func (s *step) absorb(next step) bool {
	blank := func(text string) bool { return strings.TrimSpace(text) == "" }
	switch {
	case s.inserted != "" && next.removed == "" && next.at == s.at+len(s.inserted):
		if next.inserted[0] == '\n' || blank(s.inserted[len(s.inserted)-1:]) && !blank(next.inserted) {
			return false
		}
		s.inserted += next.inserted
	case s.inserted != "" || next.inserted != "":
		return false
	case next.at+len(next.removed) == s.at:
		s.at, s.removed = next.at, next.removed+s.removed
	case next.at == s.at:
		s.removed += next.removed
	default:
		return false
	}
	return true
}

type history struct {
	steps []step
	done  int  // the rest have been undone
	open  bool // the last step may grow
}

func (h *history) add(s step, typed bool) {
	h.steps = slices.Delete(h.steps, h.done, len(h.steps))
	if !typed || !h.open || !h.steps[h.done-1].absorb(s) {
		kept, bytes := 0, s.size()
		for ; kept < min(len(h.steps), maxSteps-1); kept++ {
			if bytes += h.steps[len(h.steps)-1-kept].size(); bytes > maxStepBytes {
				break
			}
		}
		h.steps = append(slices.Delete(h.steps, 0, len(h.steps)-kept), s)
	}
	h.done, h.open = len(h.steps), typed
}

// Undo takes back the last edit, and reports whether there was one.
func (f *Field) Undo() bool {
	h := &f.history
	if h.done == 0 {
		return false
	}
	h.done, h.open = h.done-1, false
	s := h.steps[h.done]
	f.splice(s.at, s.at+len(s.inserted), s.removed, s.anchor, s.caret)
	return true
}

// Redo repeats the edit that was last undone, and reports whether there was one.
func (f *Field) Redo() bool {
	h := &f.history
	if h.done == len(h.steps) {
		return false
	}
	s := h.steps[h.done]
	h.done, h.open = h.done+1, false
	f.splice(s.at, s.at+len(s.removed), s.inserted, s.at+len(s.inserted), s.at+len(s.inserted))
	return true
}
