package shell

import (
	"slices"
	"testing"
)

func TestSearchPutsTheBestFirst(t *testing.T) {
	choices := []Choice{
		{Text: "Spotlight"}, {Text: "Point Light"}, {Text: "Lighthouse"}, {Text: "Light"}, {Text: "Sun", Doc: "A light."},
		{Text: "Little Knight"}, {Text: "lamp.glb", Detail: "lights/"}, {Text: "Wall"},
	}
	for query, want := range map[string][]int{
		"LIGHT": {3, 2, 1, 0, 6, 5, 4}, " light  po": {1, 0}, "lights/la": {6}, "": {0, 1, 2, 3, 4, 5, 6, 7}, "zz": {},
	} {
		if got := search(query, choices); !slices.Equal(got, want) {
			t.Errorf("%q gives %v, want %v", query, got, want)
		}
	}
}

func TestSomeChoicesComeLast(t *testing.T) {
	choices := []Choice{{Text: "nshapenode", Last: true}, {Text: "Light", Detail: "Node", Doc: "Not an nshapenode."}, {Text: "Node"}}
	for query, want := range map[string][]int{"": {1, 2, 0}, "node": {2, 1, 0}, "nshapenode": {0, 1}} {
		if got := search(query, choices); !slices.Equal(got, want) {
			t.Errorf("%q gives %v, want %v", query, got, want)
		}
	}
}
