package gui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/carina-engine/carina/gui/internal/standard"
	"github.com/carina-engine/carina/internal/suggest"
)

// Theme returns the name of the look that gives the default skin its colours.
func (p *Plugin) Theme() string {
	return recorded(p, "theme", p.context().Library().Parent(standard.Theme))
}

// SetTheme colours the default skin by "Carina/Dark", "Carina/Light" or a look that
// inherits from one of them. With "" the skin's files decide, as they do at first.
func (p *Plugin) SetTheme(look string) error {
	library := p.context().Library()
	var themes []string
	for _, name := range library.LookNames() {
		if library.Descends(name, standard.BaseTheme) && !library.Descends(name, standard.Theme) {
			themes = append(themes, name)
		}
	}
	if look != "" && !slices.Contains(themes, look) {
		return fmt.Errorf("there is no theme %q%s", look, cmp.Or(suggest.Hint(look, themes), "; there are "+strings.Join(themes, ", ")))
	}
	library.SetParent(standard.Theme, look)
	return nil
}
