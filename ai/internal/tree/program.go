// Package tree compiles and runs behaviour trees and state machines. A [Program]
// is shared and never changes; each user of one has a flat [State].
package tree

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"

	"github.com/carina-engine/carina/internal/datafile"
)

// The limits of a program, with its subtrees written out.
const (
	maxNodes = 1 << 14
	maxDepth = 64
)

type op uint8

const (
	opLeaf op = iota
	opSucceed
	opIdle
	opSequence
	opSelector
	opParallel
	opRace
	opRandom
	opMachine
	opState
	opGate // when, while and cooldown
	opTimeout
	opRepeat
	opRetry
	opInvert
	opOptional
)

// node is a step of a program. Each decorator is a node of its own. Siblings are
// neighbours, and come after their parent.
type node struct {
	op         op
	first, end int     // its children
	amount     float64 // seconds, or a count
	call       *Call
	when       condition
	while      condition
	ways       []way // of a machine, those from any state; of a state, its own
	name       string
	id         uint64 // stays the same when other parts of the file are edited
}

// way is a transition.
type way struct {
	to    int
	when  condition
	after float64
	on    uint8 // a bit for each Status that the state may have
}

// Program is a compiled tree.
type Program struct {
	Board []Key   // the first values, by name
	Calls []*Call // every use of a leaf
	// Print is the same for programs whose states are interchangeable.
	Print    uint64
	nodes    []node
	texts    map[uint64]string // of the leaves, by id
	triggers []int
	file     *datafile.File
}

// site is a place in a tree's source.
type site struct {
	path []any
	node string // the nearest name around it
}

func (s site) in(steps ...any) site { return site{slices.Concat(s.path, steps), s.node} }

func (s site) blame(err error) error {
	if err != nil && s.node != "" {
		err = fmt.Errorf("in %q: %w", s.node, err)
	}
	return datafile.At(err, s.path...)
}

// Blame puts a call's line and node before an error.
func (p *Program) Blame(c *Call, err error) error { return p.file.Locate(c.site.blame(err)) }

// Parse compiles a file.
func Parse(data []byte) (*Program, error) {
	f, err := datafile.Parse(data, 1)
	if err != nil {
		return nil, err
	}
	p, err := Compile(f.Top)
	if err != nil {
		return nil, f.Locate(err)
	}
	p.file = f
	return p, nil
}

// Compile takes what a file holds, as plain values.
func Compile(value any) (*Program, error) {
	top, err := datafile.Table(value, "blackboard", "tree", "trees", "states", "transitions")
	if err != nil {
		return nil, err
	}
	c := &compiler{Program: &Program{texts: map[uint64]string{}}, used: map[string]bool{}}
	board, err := namedIn(top, "blackboard")
	if err != nil {
		return nil, err
	} else if c.subtrees, err = namedIn(top, "trees"); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(board)) {
		if err := c.declare(name, board[name]); err != nil {
			return nil, datafile.At(err, "blackboard", name)
		}
	}
	switch root := c.reserve(1); {
	case top["tree"] != nil && (top["states"] != nil || top["transitions"] != nil):
		err = datafile.At(errors.New("give a tree or states, not both; a node of a tree can have states, and a state can be a tree"), "tree")
	case top["tree"] != nil:
		err = c.node(root, top["tree"], site{path: []any{"tree"}}, 0)
	case top["states"] != nil:
		err = c.machine(root, top, site{}, 0)
	default:
		err = errors.New("there is neither a [tree] nor any [[states]]")
	}
	if err == nil {
		err = c.checkUnused()
	}
	if err != nil {
		return nil, err
	}
	for _, k := range c.Board {
		c.Print = mix(c.Print, k.Name, int(k.Kind))
	}
	for _, n := range c.nodes {
		c.Print = mix(c.Print^n.id, n.text(), n.end)
		if n.op == opLeaf {
			c.texts[n.id] = n.text()
		}
	}
	return c.Program, nil
}

func namedIn(top map[string]any, key string) (map[string]any, error) {
	table, ok := top[key].(map[string]any)
	if !ok && top[key] != nil {
		return nil, datafile.At(errors.New("expected a table of names"), key)
	}
	return table, nil
}

func (c *compiler) declare(name string, first any) error {
	if _, taken := constants[name]; taken || !nameForm.MatchString(name) {
		return errors.New("a key's name has only letters, digits and underscores, starts with no digit, and is not true, false or null")
	}
	v, err := ValueOf(first)
	switch {
	case err != nil:
		return err
	case !v.Entity.IsZero():
		return errors.New(`a tree is shared and cannot hold an object; write "entity", and set it on each brain`)
	case v.Text == "entity":
		v = Value{Kind: Entity}
	case v.Text == "trigger":
		v, c.triggers = Value{Kind: Trigger}, append(c.triggers, len(c.Board))
	}
	c.Board = append(c.Board, Key{name, v})
	return nil
}

// checkUnused finds the mistakes in subtrees that nothing runs.
func (c *compiler) checkUnused() error {
	nodes, calls := len(c.nodes), len(c.Calls)
	for _, name := range slices.Sorted(maps.Keys(c.subtrees)) {
		if !c.used[name] {
			if err := c.subtree(c.reserve(1), name, site{}, 0); err != nil {
				return err
			}
		}
	}
	c.nodes, c.Calls = c.nodes[:nodes], c.Calls[:calls]
	return nil
}

func (n *node) text() string {
	if n.call == nil {
		return ""
	}
	return n.call.Text
}

// mix hashes. Saves hold its results, so it must not change.
func mix(seed uint64, word string, number int) uint64 {
	h := fnv.New64a()
	_, _ = h.Write(append(binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(nil, seed), uint32(number)), word...)) // which never fails
	return h.Sum64()
}
