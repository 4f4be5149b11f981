package outline

import (
	"fmt"
	"slices"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/edittest"
	"github.com/carina-engine/carina/internal/inside/registryx"
)

// grow adds so many objects to the scene, in chains of some depth.
func grow(e *edittest.Editor, count, depth int) []ecs.Entity {
	nodes := make([]ecs.Entity, count)
	mould, err := registryx.NewMould(e.Registry, "Node")
	e.Must(err)
	e.Must(e.Change("Grow", func() (err error) {
		for i := 0; i < count && err == nil; i++ {
			parent := e.Root()
			if i%depth != 0 {
				parent = nodes[i-1]
			}
			nodes[i], err = mould.Cast(parent, fmt.Sprint("node", i))
		}
		return err
	}))
	e.Frames(2)
	return nodes
}

// BenchmarkTree times an action with the frame that shows it, in a tree that is all expanded.
// A depth of 100 is near what a scene's file can nest, and 4,000 near what a world can.
func BenchmarkTree(b *testing.B) {
	for _, shape := range []struct {
		name  string
		depth int
	}{{"flat", 1}, {"deep", 100}, {"deepest", 4000}} {
		for _, count := range []int{1000, 100_000} {
			b.Run(fmt.Sprint(shape.name, "/", count), func(b *testing.B) { benchmarkTree(b, count, shape.depth) })
		}
	}
}

func benchmarkTree(b *testing.B, count, depth int) {
	e, p := start(b, edittest.Game{})
	nodes := grow(e, count, depth)
	p.all.setOpen(e.Root(), true)
	far := func(i int) ecs.Entity { return nodes[(i*7919+depth-1)%count] }
	run := func(name string, prepare, act func(i int)) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for i := range b.N {
				if prepare != nil {
					b.StopTimer()
					prepare(i)
					e.Frames(1)
					b.StartTimer()
				}
				act(i)
				e.Frames(1)
			}
		})
	}
	undo := func(int) { e.Must(e.Run("Edit/Undo")) }
	rename := func(i int) { e.Must(e.Rename(far(i), e.Registry.Name(far(i))+"x")) }
	remove := func(i int) { e.Must(e.Delete([]ecs.Entity{far(i)})) }
	run("idle", nil, func(int) {})
	run("open", func(int) { p.all.setOpen(e.Root(), false) }, func(int) { p.all.setOpen(e.Root(), true) })
	run("scroll", nil, func(i int) { p.all.SetScroll(float64(i * 7919 % count * 20)) })
	run("select", nil, func(i int) { e.Select(far(i)) })
	run("selectAll", func(int) { e.Select() }, func(int) { e.Select(nodes...) })
	e.Select()
	run("search", nil, func(i int) { p.ask([]string{"node", "777"}[i%2]) })
	p.ask("")
	run("follow", nil, func(int) { e.WorldChanged.Emit() })
	run("edit", nil, rename)
	run("undo", remove, undo)
	e.Must(e.Delete(slices.Collect(e.World.Children(e.Root())))) // or closing would keep them as unsaved work
}
