package prefab

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Addition is a custom property that may name a component, as "Health" and
// "Health.hp" do.
type Addition struct {
	Component, Member string
	Value             any
}

// Additions returns the properties that start with a capital letter, in the order
// of their names.
func (n *Node) Additions() (list []Addition) {
	all := n.Properties()
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if first, _ := utf8.DecodeRuneInString(key); unicode.IsUpper(first) {
			component, member, _ := strings.Cut(key, ".")
			list = append(list, Addition{component, member, all[key]})
		}
	}
	return list
}

// Properties returns all of the custom properties, in memory of their own.
func (n *Node) Properties() (all map[string]any) {
	if n.Extras != "" {
		_ = json.Unmarshal([]byte(n.Extras), &all) // only a number out of range fails, and is left out
	}
	return all
}
