package level

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/carina-engine/carina/level/internal/scenefile"
)

// identity is what tells one connection from another.
func identity(c scenefile.Connection) scenefile.Connection {
	return scenefile.Connection{Signal: strings.ToLower(c.Signal), Target: path.Clean(c.Target), Command: strings.ToLower(c.Command)}
}

// rewire returns connections, which are in the order of their making, with n's changes.
func rewire(connections []connection, n *scenefile.Node, at place) []connection {
	if len(n.Connect)+len(n.Disconnect) == 0 {
		return connections
	}
	gone := map[scenefile.Connection]bool{}
	for _, c := range slices.Concat(n.Connect, n.Disconnect) {
		gone[identity(c)] = true
	}
	connections = slices.DeleteFunc(slices.Clone(connections), func(c connection) bool { return gone[identity(c.Connection)] })
	for _, c := range n.Connect {
		connections = append(connections, connection{c, at})
	}
	return connections
}

// byEffect orders connections so that only an order that matters is left.
func byEffect(a, b scenefile.Connection) int {
	return cmp.Or(cmp.Compare(strings.ToLower(a.Signal), strings.ToLower(b.Signal)), cmp.Compare(a.Priority, b.Priority))
}

// wiringChanges notes in n what makes live of base.
func wiringChanges(n *scenefile.Node, base []connection, live []scenefile.Connection) {
	if len(base)+len(live) == 0 {
		return
	}
	slices.SortStableFunc(live, byEffect)
	position := map[scenefile.Connection]int{}
	for i, c := range base {
		position[identity(c.Connection)] = i
	}
	// Among equals, inherited ones can stay as long as they come first and in order.
	last := -1
	for i, c := range live {
		if i > 0 && byEffect(live[i-1], c) != 0 {
			last = -1
		}
		if at, ok := position[identity(c)]; ok && at > last && base[at].Priority == c.Priority {
			last = at
		} else {
			n.Connect, last = append(n.Connect, c), len(base)
		}
		delete(position, identity(c))
	}
	for _, c := range base {
		if _, gone := position[identity(c.Connection)]; gone {
			c.Priority = 0
			n.Disconnect = append(n.Disconnect, c.Connection)
		}
	}
}
