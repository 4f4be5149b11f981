package ecs_test

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/ecsx"
)

// chainLayout returns a world whose entities 1 to n are each the child of the one
// before, with one free slot.
func chainLayout(t *testing.T, n int) (*ecs.World, *ecsx.Layout) {
	t.Helper()
	w := ecs.NewWorld()
	var last ecs.Entity
	for range n {
		e := w.Spawn()
		if err := w.SetParent(e, last); err != nil {
			t.Fatal(err)
		}
		last = e
	}
	w.Destroy(w.Spawn())
	l, err := ecsx.SplitLayout(w, ecsx.AppendLayout(w, nil))
	if err != nil {
		t.Fatal(err)
	}
	return w, l
}

func TestALayoutIsSplitAndJoined(t *testing.T) {
	w, l := chainLayout(t, 4)
	slices.Reverse(l.Tables)
	if b, err := ecsx.JoinLayout(w, l); err != nil || !bytes.Equal(b, ecsx.AppendLayout(w, nil)) {
		t.Fatalf("the joined layout differs: %v", err)
	}
	l.Vacant[0].Generation = math.MaxUint32 - 1
	b, err := ecsx.JoinLayout(w, l)
	if err != nil || ecsx.RestoreLayout(w, b) != nil {
		t.Fatal(err)
	}
	if again, _ := ecsx.SplitLayout(w, ecsx.AppendLayout(w, nil)); !slices.Equal(again.Vacant, l.Vacant) || w.Spawn().Index() != 6 {
		t.Errorf("a slot without generations left was lost or used: %v", again.Vacant)
	}
}

func TestImpossibleLayoutsAreRefused(t *testing.T) {
	for _, c := range []struct {
		want  string
		spoil func(*ecs.World, *ecsx.Layout)
	}{
		{"free id 9", func(_ *ecs.World, l *ecsx.Layout) { l.Vacant[0].Index = 9 }},
		{"free id 5", func(_ *ecs.World, l *ecsx.Layout) { l.Vacant[0].Generation = 1 }},
		{"there twice", func(_ *ecs.World, l *ecsx.Layout) { l.Tables[1].Entities[0] = l.Tables[0].Entities[0] }},
		{"there twice", func(_ *ecs.World, l *ecsx.Layout) { l.Tables[1].Components = nil }},
		{"out of range", func(w *ecs.World, l *ecsx.Layout) { l.Tables[0].Entities[0] = w.Spawn(ecs.Local{}) }},
		{"cannot have", func(w *ecs.World, l *ecsx.Layout) { l.Tables[0].Components = []ecs.ID{ecs.IDOf[ecs.Local](w)} }},
		{"no relation", func(w *ecs.World, l *ecsx.Layout) { l.Links[0].Relation = ecs.IDOf[int](w) }},
		{"does not exist", func(_ *ecs.World, l *ecsx.Layout) { l.Links[0].Links[0].Target = 5 }},
		{"two targets", func(_ *ecs.World, l *ecsx.Layout) { l.Links[0].Links[0].Source = 3 }},
		{"not the component", func(_ *ecs.World, l *ecsx.Layout) { l.Links[0].Links[0].Source = 1 }},
		{"cycle", func(_ *ecs.World, l *ecsx.Layout) { l.Links[0].Links[0].Target = 4 }},
	} {
		w, l := chainLayout(t, 4)
		c.spoil(w, l)
		if _, err := ecsx.JoinLayout(w, l); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
	}
}

func TestALayoutMayBeAsDeepAsATreeAndNoDeeper(t *testing.T) {
	w, l := chainLayout(t, ecs.MaxDepth)
	if _, err := ecsx.JoinLayout(w, l); err != nil {
		t.Fatal(err)
	}
	const next = ecs.MaxDepth + 1
	l.Vacant, l.Tables[1].Entities = nil, append(l.Tables[1].Entities, ecs.EntityFromBits(1<<32|next))
	l.Links[0].Links = append(l.Links[0].Links, ecsx.LayoutLink{Source: next, Target: ecs.MaxDepth})
	if _, err := ecsx.JoinLayout(w, l); err == nil || !strings.Contains(err.Error(), "depth limit") {
		t.Errorf("got %v", err)
	}
}
