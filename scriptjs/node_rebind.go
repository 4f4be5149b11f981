package scriptjs

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"unsafe"

	"github.com/carina-engine/carina/ecs"
)

// handleSet is a batch of the handles without a path that a stretch of top-level code got.
// Another process that gets the same classes there means the same objects.
type handleSet struct {
	by    *evaluation
	nodes []*node
	shape uint64

	table unsafe.Pointer // of the last node, with its class's digest
	class uint64
}

func (u *startUp) stretches() []stretch {
	return slices.SortedFunc(maps.Keys(u.batches), func(a, b stretch) int {
		return cmp.Or(cmp.Compare(a.module, b.module), cmp.Compare(a.site, b.site))
	})
}

// enrol puts a new handle in its batch, if it has one.
func (rt *runtime) enrol(n *node) {
	may, after := rt.settingUp()
	if !may || n.path != "" || n.e.IsLocal() || !rt.world.Alive(n.e) {
		return
	}
	u, at := &rt.startUp, stretch{module: rt.scope.module.id}
	b := u.batches[at]
	if after != nil {
		b = &after.handles
	} else if u.handles = ""; b == nil {
		b = &handleSet{by: rt.scope.module}
		u.batches[at] = b
	}
	if table := n.table(); table != b.table {
		b.table, b.class = table, digest(rt.registry.ClassOf(n.e).Name)
	}
	if b.by != rt.scope.module {
		b.shape++ // a reload has added it out of order, so no fresh start is alike
	}
	b.nodes, b.shape = append(b.nodes, n), mix(b.shape+b.class+1)
}

// notePaths brings the handles' paths up to date while their world is still there.
func (rt *runtime) notePaths() {
	for e, n := range rt.nodes {
		if rt.world.Alive(e) {
			n.path = rt.registry.Path(e)
		}
	}
}

// nodesRestored gives each handle its entity in the restored world, or ends it.
func (rt *runtime) nodesRestored(saved *notes) {
	rt.restores++
	rt.startUp.handles = ""
	held := slices.Collect(maps.Values(rt.nodes))
	for _, departed := range rt.departed {
		if n := departed.Value(); n != nil {
			held = append(held, n)
		}
	}
	clear(rt.departed)
	clear(rt.nodes)
	for _, n := range held {
		n.lost = true
	}
	bind := func(n *node, e ecs.Entity) {
		if n.lost && rt.nodes[e] == nil && rt.world.Alive(e) {
			n.e, n.lost, rt.nodes[e] = e, false, n
		}
	}
	for _, at := range rt.startUp.stretches() {
		if b, was := rt.startUp.batches[at], saved.batches[at]; b.shape == was.shape && len(b.nodes) == len(was.entities) {
			for i, n := range b.nodes {
				if !was.entities[i].IsLocal() {
					bind(n, was.entities[i])
				}
			}
		}
	}
	// Two lines of play can give one id to different objects.
	sameLine := rt.plugin.behaviours.lineage.restored(rt)
	var named []*node
	for _, n := range held {
		if !n.lost {
			continue
		}
		now := rt.registry.Path(n.e)
		sameName := now == "" || n.path == "" || path.Base(now) == path.Base(n.path)
		if now != "" && now == n.path || sameName && (n.e.IsLocal() || sameLine(n.born)) {
			bind(n, n.e)
		}
		if n.lost && n.path != "" && !n.e.IsLocal() {
			named = append(named, n)
		}
	}
	// Of the handles that have had one path, the latest gets it.
	slices.SortFunc(named, func(a, b *node) int { return cmp.Compare(b.number, a.number) })
	for _, n := range named {
		if e, _ := rt.registry.Lookup(n.path); !e.IsLocal() && rt.registry.Path(e) == n.path {
			bind(n, e)
		}
	}
	for _, n := range named { // it may have been given another parent
		if now := rt.registry.Path(n.e); now != "" && path.Base(now) == path.Base(n.path) {
			bind(n, n.e)
		}
	}
	if saved.portable {
		rt.warnOfLostHandles(saved)
	}
}

func (rt *runtime) warnOfLostHandles(saved *notes) {
	for _, at := range rt.startUp.stretches() {
		b := rt.startUp.batches[at]
		was, reached := saved.batches[at]
		if b.shape != was.shape && (reached || at.site == "") && slices.ContainsFunc(b.nodes, func(n *node) bool { return n.lost }) {
			rt.app.Log.Warn(fmt.Sprintf("%s: its top-level code makes other objects without a path than in the saved game (%d, and %d then), "+
				"so its handles of them are dead; give paths to those that it keeps", b.by.source.Name, len(b.nodes), len(was.entities)))
		}
	}
}
