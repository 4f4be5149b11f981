package registry_test

import (
	"maps"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/snapshot"
)

type author struct{ withdrawn bool }

func (a *author) Withdrawn() bool { return a.withdrawn }

func TestTheRulesAreThoseThatTheRemainingAuthorsGave(t *testing.T) {
	type given struct {
		by         *author
		key, value int
	}
	rapid.Check(t, func(t *rapid.T) {
		w := ecs.NewWorld()
		r, rules := registry.New(w, snapshot.New(w)), map[int]int{}
		var running inside.Author
		var history []given
		settle := registryx.TrackAuthors(r, func() inside.Author { return running })
		authors := []*author{{}, {}, {}}
		for step := range 30 {
			i := rapid.IntRange(-1, len(authors)-1).Draw(t, "author")
			if i >= 0 && rapid.IntRange(0, 3).Draw(t, "withdraw") == 0 {
				authors[i].withdrawn, authors[i] = true, &author{}
				settle()
			} else {
				g := given{&author{}, rapid.IntRange(0, 2).Draw(t, "key"), step}
				if running = nil; i >= 0 {
					g.by, running = authors[i], authors[i]
				}
				history = append(history, g)
				registryx.DeclareIn(r, "test", rules, g.key, g.value)
			}
			want := map[int]int{}
			for _, g := range history {
				if !g.by.withdrawn {
					want[g.key] = g.value
				}
			}
			if !maps.Equal(rules, want) {
				t.Fatalf("the rules are %v, want %v", rules, want)
			}
		}
	})
}
