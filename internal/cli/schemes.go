package cli

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/format/cegui"
)

// SchemesFor returns the schemes among files that define types which a layout uses and
// are not yet known. A file with a mistake is left for the loader to report.
func SchemesFor(assets *asset.Server, layoutFile asset.ID, files []asset.ID, known []string) (schemes []asset.ID) {
	data, _ := assets.Read(layoutFile)
	layout, err := cegui.ParseLayout("", data)
	if err != nil {
		return nil
	}
	lacking := map[string]bool{}
	for open := []*cegui.Window{layout.Root}; len(open) > 0; open = append(open[1:], open[0].Children...) {
		if w := open[0]; w.Kind == cegui.Declared && !slices.Contains(known, w.Type) {
			lacking[w.Type] = true
		}
	}
	for _, id := range files {
		if len(lacking) == 0 || !strings.EqualFold(filepath.Ext(string(id)), ".scheme") {
			continue
		}
		data, _ := assets.Read(id)
		if scheme, err := cegui.ParseScheme("", data); err == nil {
			before := len(lacking)
			for _, m := range scheme.Mappings {
				delete(lacking, m.Type)
			}
			if len(lacking) < before {
				schemes = append(schemes, id)
			}
		}
	}
	return schemes
}
