package lists_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/widgets/lists"
)

func TestSortingGoesByNumbersAndIgnoresCase(t *testing.T) {
	const want = "-10|-2|0.25|0.5|1.2.9|1.2.10|9 ms|10 ms|10/12|100|apple|Banana|room 9|Room 010|room 11|游戏"
	k := newKit(t)
	w, _, m := k.list("Sort", "true")
	texts, random := strings.Split(want, "|"), rand.New(rand.NewPCG(1, 2))
	for range 20 {
		random.Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
		k.Set(w, "Items", strings.Join(texts, "|"))
		same(t, "order", shown(m), want)
	}
	k.Set(w, "Items", "b|a|B|A")
	k.check(m.Sort(0, true))
	same(t, "equals keep their order", shown(m), "b|B|a|A")
}

// The model is a plain slice whose items carry their own mark.
func TestTheSelectionFollowsItsItems(t *testing.T) {
	type marked struct {
		id       int
		selected bool
	}
	k := newKit(t)
	w, _, m := k.list("MultiSelect", "true")
	w.Focus()
	random, next := rand.New(rand.NewPCG(3, 4)), 0
	var model []marked
	item := func(id int) lists.Item { return lists.Item{Text: fmt.Sprint(id * 7 % 10), Value: id} }
	for step := range 3000 {
		before, at := m.Selection(), random.IntN(len(model)+1)
		switch op := random.IntN(7); {
		case op < 2 && len(model) < 30:
			next++
			model = slices.Insert(model, at, marked{id: next})
			k.check(m.Insert(at, item(next)))
		case op == 2 && at < len(model):
			model = slices.Delete(model, at, at+1)
			k.check(m.Remove(at))
		case op == 3 && at < len(model):
			model[at].selected = true
			k.check(m.SetSelection(append(m.Selection(), at)))
		case op == 4:
			random.Shuffle(len(model), func(i, j int) { model[i], model[j] = model[j], model[i] })
			model = model[:len(model)-min(random.IntN(2), len(model))]
			var items []lists.Item
			for _, it := range model {
				items = append(items, item(it.id))
			}
			k.check(m.SetItems(items))
		case op == 5:
			k.check(m.Sort(random.IntN(2)-1, random.IntN(2) == 0))
		default:
			k.Keys("ctrl+down")
		}
		var want, rows []int
		for i, it := range model {
			if rows = append(rows, i); it.selected {
				want = append(want, i)
			}
		}
		if column, descending := m.Sorting(); column == 0 {
			slices.SortStableFunc(rows, func(a, b int) int {
				if descending {
					a, b = b, a
				}
				return model[a].id*7%10 - model[b].id*7%10
			})
		}
		signals := strings.Count(k.Heard(ui.Changed), "changed")
		if !slices.Equal(m.Selection(), want) || !slices.Equal(m.Order(), rows) || signals > 1 || (signals == 0) != slices.Equal(before, want) {
			t.Fatalf("step %d: selected %v, want %v; rows %v, want %v; %d signals", step, m.Selection(), want, m.Order(), rows, signals)
		}
	}
}

func TestOnlyALayoutsItemsAreTakenAsReworded(t *testing.T) {
	k := newKit(t)
	w, _, m := k.list("SelectedIndex", "1", "Items", "Easy|Hard")
	k.Set(w, "Items", "简单|困难")
	same(t, "after the property", m.Selected(), "1")
	k.check(m.SetItems(numbered(2)))
	same(t, "after other items", m.Selected(), "-1")
}

func TestMistakesAreRefusedAndChangeNothing(t *testing.T) {
	k := newKit(t)
	w, l, m := k.list("Items", "a|b", "SelectedIndex", "1")
	for want, err := range map[string]error{
		"no item 2 among its 2":       m.Remove(2),
		"no item -2":                  m.Select(-2),
		"no item 3":                   m.Insert(3, lists.Item{}),
		"unless it is multiple":       m.SetSelection([]int{0, 1}),
		"item 1: value":               m.SetItems([]lists.Item{{}, {Value: []int{1}}}),
		"finite number":               m.Set(0, lists.Item{Value: math.NaN()}),
		"1000000 items":               m.SetSource(lists.MaxItems+1, func(int) lists.Item { return lists.Item{} }),
		"no source":                   m.Refresh(1),
		"at most 256":                 l.SetColumns(make([]lists.Column, 257)),
		"starts as JSON":              w.SetProperty("Items", `["a", `),
		`item 1: there is no propert`: w.SetProperty("Items", `["a", {"colour": "#ff0000"}]`),
		"column 0: the width":         w.SetProperty("Columns", `[{"width": -5}]`),
		"is not like":                 w.SetProperty("ColumnHeader", "Name"),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	same(t, "afterwards", fmt.Sprint(shown(m), m.Selection()), "a|b[1]")
}

func TestItemsAreWrittenOneToALineOrBetweenBars(t *testing.T) {
	k := newKit(t)
	w, _, m := k.list()
	for _, text := range []string{"[AFK] Ann|Bo", " [AFK] Ann | Bo ", "\n  [AFK] Ann\n  Bo\n", "[AFK] Ann\r\nBo\r\n", ` [ "[AFK] Ann", {"text": "Bo"} ]`} {
		k.Set(w, "Items", text)
		same(t, text, shown(m), "[AFK] Ann|Bo")
	}
}

// What a property accepts, it gives back in a form that reads the same, and it can be drawn.
func FuzzProperties(f *testing.F) {
	for _, seed := range []string{
		"a|b", withGap, `[["a", 1.5], {"cells": [2], "color": [1, 0, 0, 0.5], "value": false, "tooltip": "t"}]`,
		`[{"text": "Ping", "width": "30%-4", "align": "right"}]`, "text:Name width:{0.3,0} id:1",
	} {
		f.Add(seed)
	}
	k := newKit(f)
	f.Fuzz(func(t *testing.T, text string) {
		k.T = t
		w := k.Add(nil, "Listbox", "l", "Sort", "true")
		_ = w.SetProperty("ColumnHeader", text)
		for _, name := range []string{"Items", "Columns"} {
			if w.SetProperty(name, text) != nil {
				continue
			}
			written, _ := w.Property(name)
			k.Set(w, name, written)
			if again, _ := w.Property(name); name == "Items" && strings.Count(again, "{") != strings.Count(written, "{") {
				t.Errorf("%s became %s", written, again)
			}
		}
		k.Step()
		w.Destroy()
		k.Warnings, k.Signals = nil, nil
	})
}
