package skin

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/format/cegui"
)

// Near finds a skin's file from a layout, in the way that a scheme finds those it lists.
func (l *Loader) Near(layout asset.ID, name string) (asset.ID, error) {
	folder := map[string]string{
		".scheme": "schemes", ".looknfeel": "looknfeel", ".imageset": "imagesets", ".font": "fonts",
	}[strings.ToLower(path.Ext(name))]
	if folder == "" {
		return "", fmt.Errorf("%s: %w", name, errNoSkin)
	}
	return l.find(layout, name, folder)
}

// SchemesFor returns the schemes near a layout that define the types it uses. Of
// several that define one, it takes the first by name. It passes over files with mistakes.
func (l *Loader) SchemesFor(id asset.ID) (found []asset.ID) {
	wanted := map[string]bool{}
	if layout, err := l.Layout(id); err == nil {
		l.typesOf(layout.Root, wanted, map[*cegui.Layout]bool{layout: true})
	}
	for _, folder := range []string{".", "../schemes", "schemes"} {
		names, _ := l.assets.List(id.Relative(folder))
		for _, name := range names {
			if !strings.EqualFold(path.Ext(name), ".scheme") {
				continue
			}
			file := id.Relative(folder + "/" + name)
			scheme, err := parsed(l.assets, file, cegui.ParseScheme)
			if err != nil {
				l.library.Warnf("%v", err)
				continue
			}
			before := len(wanted)
			for _, m := range scheme.Mappings {
				delete(wanted, m.Type)
			}
			for _, a := range scheme.Aliases {
				delete(wanted, a.Alias)
			}
			if len(wanted) < before && !slices.Contains(found, file) {
				found = append(found, file)
			}
		}
	}
	return found
}

func (l *Loader) typesOf(w *cegui.Window, types map[string]bool, seen map[*cegui.Layout]bool) {
	if w.Kind == cegui.Import {
		if layout, err := l.Import(w); err == nil && !seen[layout] {
			seen[layout] = true
			l.typesOf(layout.Root, types, seen)
		}
	}
	if w.Type != "" {
		types[w.Type] = true
	}
	for _, child := range w.Children {
		l.typesOf(child, types, seen)
	}
}
