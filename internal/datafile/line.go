package datafile

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"
)

// Line returns the line of a TOML text that first has the most of a path, as
// [At] takes it.
func Line(source []byte, path ...any) int {
	s := search{path: path}
	var table []any
	last := map[string]int{} // the newest index of each list of tables
	for s.parser.Reset(source); s.parser.NextExpression(); {
		e := s.parser.Expression()
		if e.Kind == unstable.KeyValue {
			s.visit(e, table)
			continue
		}
		table = nil
		for parts := e.Key(); parts.Next(); {
			table = append(table, string(parts.Node().Data))
			if len(table) > 2*len(path) {
				break
			}
			name := fmt.Sprintf("%#v", table)
			index, listed := last[name]
			if e.Kind == unstable.ArrayTable && parts.IsLast() {
				if listed {
					index++
				}
				last[name], listed = index, true
			}
			if listed {
				table = append(table, index)
			}
			s.offer(table, parts.Node())
		}
	}
	return 1 + bytes.Count(source[:s.offset], []byte("\n"))
}

type search struct {
	parser       unstable.Parser
	path         []any
	best, offset int
}

// offer takes a node whose place has more of the path than any so far.
func (s *search) offer(place []any, n *unstable.Node) {
	shared := 0
	for shared < min(len(place), len(s.path)) && place[shared] == s.path[shared] {
		shared++
	}
	if shared > s.best && n.Raw.Length > 0 {
		s.best, s.offset = shared, int(n.Raw.Offset)
	}
}

func (s *search) visit(n *unstable.Node, place []any) {
	if len(place) > len(s.path)+1 {
		return
	}
	place = slices.Clip(place)
	if n.Kind == unstable.KeyValue {
		for parts := n.Key(); parts.Next(); {
			place = append(place, string(parts.Node().Data))
			s.offer(place, parts.Node())
		}
		s.visit(n.Value(), place)
		return
	}
	s.offer(place, n)
	for i, items := 0, n.Children(); items.Next(); i++ {
		if n.Kind == unstable.Array {
			s.visit(items.Node(), append(place, i))
		} else {
			s.visit(items.Node(), place)
		}
	}
}
