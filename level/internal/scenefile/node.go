// Package scenefile reads and writes the text of scenes. It knows nothing of
// components.
package scenefile

import (
	"strconv"
	"strings"
)

// Version is that of the newest format.
const Version = 1

// MaxNesting is how deep JSON may nest.
const MaxNesting = 256

// Node describes an object, or the changes to one.
type Node struct {
	Line                int
	Name, Class, Prefab string
	Entries             []Entry
	Signals             []string
	Connect, Disconnect []Connection
	// Overrides has the changes to inherited children, by [Key].
	Overrides map[string]*Node
	Number    int  // of a child without a name, if not the next; it is in no text
	Removed   bool // as an override
	Children  []*Node
	Order     []string // the children's keys
}

// Entry is a component with its members, or a member by itself. Values are made
// of nil, bool, float64, string, Ref, Whole, Unset, []any and map[string]any.
type Entry struct {
	Key   string
	Value any
	Line  int
	Lines []KeyLine // of an object's keys
}

// KeyLine says where a key is.
type KeyLine struct {
	Key  string
	Line int
}

// Ref is the path of an object.
type Ref string

// Unset takes an inherited key out of an object.
type Unset struct{}

// Whole is an integer with more digits than a float64 is sure to keep.
type Whole string

// Connection is a signal's connection to the object at a path.
type Connection struct {
	Signal, Target, Command string
	Priority                int
}

// Empty reports whether n, as an override, changes nothing.
func (n *Node) Empty() bool {
	return !n.Removed && len(n.Entries)+len(n.Signals)+len(n.Connect)+len(n.Disconnect)+len(n.Overrides)+len(n.Children)+len(n.Order) == 0
}

// Override sets the changes to a child.
func (n *Node) Override(key string, changes *Node) {
	if n.Overrides == nil {
		n.Overrides = map[string]*Node{}
	}
	n.Overrides[key] = changes
}

// Walk visits n, its overrides and its children, at any depth.
func (n *Node) Walk(visit func(*Node)) {
	visit(n)
	for _, key := range sortedKeys(n.Overrides) {
		n.Overrides[key].Walk(visit)
	}
	for _, child := range n.Children {
		child.Walk(visit)
	}
}

// Key returns what stands for a child in a path: its name, or else "#" and its
// number. A name that starts with "#" gets another.
func Key(name string, number int) string {
	if name == "" {
		return "#" + strconv.Itoa(number)
	} else if name[0] == '#' {
		return "#" + name
	}
	return name
}

// SplitKey undoes [Key]. It takes a single "#" before anything but a number as
// part of a name.
func SplitKey(key string) (name string, number int) {
	if rest, ok := strings.CutPrefix(key, "#"); ok {
		if strings.HasPrefix(rest, "#") {
			return rest, 0
		} else if number, err := strconv.Atoi(rest); err == nil {
			return "", number
		}
	}
	return key, 0
}

// Keywords are the keys of an object that are neither components nor members.
// A component with such a name is written with "+" before it.
var Keywords = []string{"version", "name", "class", "prefab", "signals", "connections", "disconnect", "overrides", "children", "order"}
