package tree

import (
	"slices"
	"strings"
)

// Fits reports whether a program can run on the state.
func (s *State) Fits(p *Program) bool {
	return s.Print == p.Print && len(s.Slots) == len(p.nodes) && len(s.Board) == len(p.Board)
}

// Clone returns a state that shares no memory with this one.
func (s *State) Clone() State {
	c := *s
	c.Slots, c.Board = slices.Clone(s.Slots), slices.Clone(s.Board)
	return c
}

// Activity is a digest of which leaves run, and in which states the machines are.
type Activity struct{ Leaves, States uint64 }

// Update makes it that of a state, and reports whether that changed it. The gap
// before a tree or a loop begins again is no change.
func (a *Activity) Update(s *State, p *Program) bool {
	var now Activity
	for i := range s.Slots {
		if slot := &s.Slots[i]; slot.Status == Running && p.nodes[i].op == opLeaf {
			now.Leaves += slot.ID
		} else if slot.Status == Running && p.nodes[i].op == opState {
			now.States += slot.ID
		}
	}
	if now == *a || now.Leaves == 0 && (now.States == a.States || now.States == 0) {
		return false
	}
	*a = now
	return true
}

// Key returns the entry of the blackboard with a name, or nil.
func (s *State) Key(name string) *Key {
	for i := range s.Board {
		if s.Board[i].Name == name {
			return &s.Board[i]
		}
	}
	return nil
}

// Retired is a leaf that was running when its program was edited.
type Retired struct {
	Call *Call
	Slot Slot
}

// Retire returns the running leaves of the program that the state fits which the
// next one lacks, or calls with other arguments. The latter keep their place, and
// begin again.
func (s *State) Retire(p, next *Program) (retired []Retired) {
	for i := range s.Slots {
		n, slot := &p.nodes[i], &s.Slots[i]
		if n.op == opLeaf && slot.Status == Running && slot.Count != 0 && next.texts[n.id] != n.call.Text {
			retired = append(retired, Retired{n.call, *slot})
			*slot = Slot{ID: slot.ID, Time: s.Now, Status: Running}
		}
	}
	return retired
}

// Fit makes the state one of a program. It keeps the keys whose name and kind stay,
// and the nodes that are still in their place.
func (s *State) Fit(p *Program) {
	board := slices.Clone(p.Board)
	for i := range board {
		if old := s.Key(board[i].Name); old != nil && old.Kind == board[i].Kind {
			board[i].Value = old.Value
		}
	}
	old := make(map[uint64]Slot, len(s.Slots))
	for _, slot := range s.Slots {
		old[slot.ID] = slot
	}
	slots := make([]Slot, len(p.nodes))
	for i := len(slots) - 1; i >= 0; i-- {
		n := &p.nodes[i]
		slot, known := old[n.id]
		slot.ID = n.id
		if !known && slices.ContainsFunc(slots[n.first:n.end], func(child Slot) bool { return child.Status == Running }) {
			// A decorator has been put around a running node.
			slot.Time, slot.Status = s.Now, Running
		}
		slots[i] = slot
	}
	s.Print, s.Slots, s.Board = p.Print, slots, board
}

// Branch returns the names down to each running leaf, and its call, such as
// "hunt/chase(target)". Those that run together are joined by " + ".
func (s *State) Branch(p *Program) string {
	var branches []string
	var visit func(i int, path []string)
	visit = func(i int, path []string) {
		n, before := &p.nodes[i], len(branches)
		for _, part := range [...]string{n.name, n.text()} {
			if part != "" {
				path = append(path, part)
			}
		}
		for child := n.first; child < n.end; child++ {
			if s.Slots[child].Status == Running {
				visit(child, path)
			}
		}
		if len(branches) == before && len(path) > 0 {
			branches = append(branches, strings.Join(path, "/"))
		}
	}
	if s.Slots[0].Status == Running {
		visit(0, nil)
	}
	return strings.Join(branches, " + ")
}

// Current returns the state of the first running machine, or "".
func (s *State) Current(p *Program) string {
	for i := range p.nodes {
		if p.nodes[i].op == opState && s.Slots[i].Status == Running {
			return p.nodes[i].name
		}
	}
	return ""
}
