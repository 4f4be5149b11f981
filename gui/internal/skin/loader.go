package skin

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/format/cegui"
	"github.com/carina-engine/carina/internal/overlay"
	"github.com/carina-engine/carina/internal/text"
)

// Loader fills a [Library] from a game's files, and keeps it up to date with them.
type Loader struct {
	library    *Library
	assets     *asset.Server
	pictures   *overlay.Files
	generation uint64
	bundles    []*bundle           // in the order in which they override each other
	layouts    map[string]asset.ID // by the name that their positions have
	whole      map[string]*Image   // picture files that have been named as images; nil for one that failed
	builtIn    map[string]*text.Face
}

// NewLoader returns a loader for a library, whose FindImage it sets. Without a
// renderer, pictures is nil.
func NewLoader(library *Library, assets *asset.Server, pictures *overlay.Files) *Loader {
	if pictures == nil {
		pictures = new(overlay.Files)
		pictures.Open(assets, nil)
	}
	l := &Loader{
		library: library, assets: assets, pictures: pictures, generation: assets.Generation(),
		layouts: map[string]asset.ID{}, whole: map[string]*Image{}, builtIn: map[string]*text.Face{},
	}
	library.FindImage = l.findImage
	assets.AddHolder(l.hold)
	return l
}

func (l *Loader) hold(keep func(asset.ID)) {
	for _, b := range l.bundles {
		for _, id := range b.files {
			keep(id)
		}
	}
	for _, id := range l.layouts {
		keep(id)
	}
	for name := range l.whole {
		keep(asset.ID(name))
	}
}

// Load adds a scheme and all that it lists, or a looknfeel, an imageset or a
// font, over what is there. After an error the library is as it was. Loading a
// file again does nothing.
func (l *Loader) Load(id asset.ID) error {
	b, err := l.fresh(id)
	if b != nil {
		l.bundles = append(l.bundles, b)
		b.addTo(l.library)
	}
	return err
}

// LoadUnder is Load for a file that must override nothing, such as the default skin.
func (l *Loader) LoadUnder(id asset.ID) error {
	b, err := l.fresh(id)
	if b != nil {
		b.under = true
		l.bundles = slices.Insert(l.bundles, 0, b)
		for _, b := range l.bundles {
			b.addTo(l.library)
		}
	}
	return err
}

// fresh reads a file, unless it has been loaded under any of its names.
func (l *Loader) fresh(id asset.ID) (*bundle, error) {
	resolved, err := l.assets.Resolve(id)
	if err != nil || slices.ContainsFunc(l.bundles, func(b *bundle) bool { return b.resolved == resolved }) {
		return nil, err
	}
	b, err := l.gather(id)
	if err != nil {
		return nil, err
	}
	b.resolved = resolved
	return b, nil
}

// Refresh follows changes to the files, and reports whether the library changed.
// A skin with a mistake stays as it was, with a warning. Call it in each frame,
// before drawing: it does nothing while the assets' generation stands.
func (l *Loader) Refresh() bool {
	now := l.assets.Generation()
	if now == l.generation {
		return false
	}
	l.generation = now
	changed := l.refreshWhole()
	var failures []error
	for i, old := range l.bundles {
		b, err := l.gather(old.id)
		if err != nil {
			failures = append(failures, err)
		} else if !slices.Equal(b.sources, old.sources) {
			b.resolved, b.under = old.resolved, old.under
			l.bundles[i], changed = b, true
		}
	}
	if changed {
		l.library.empty()
		for _, b := range l.bundles {
			b.addTo(l.library)
		}
	}
	for _, err := range failures {
		l.library.Warnf("%v; the skin stays as it was", err)
	}
	return changed
}

// empty forgets all that was added. Mistakes that remain are not reported again.
func (l *Library) empty() {
	clear(l.images)
	clear(l.fonts)
	clear(l.sources)
	clear(l.looks)
	clear(l.types)
	clear(l.aliases)
	l.changed()
}

// Layout returns a layout or a dialog: the same pointer until its file changes.
func (l *Loader) Layout(id asset.ID) (*cegui.Layout, error) {
	layout, err := parsed(l.assets, id, cegui.ParseLayout)
	if err != nil {
		return nil, err
	}
	l.layouts[layout.Root.File] = id
	return layout, nil
}

// Draft is [Loader.Layout] for a text that stands in for the file's.
func (l *Loader) Draft(id asset.ID, text []byte) (*cegui.Layout, error) {
	name := l.assets.Describe(id)
	l.layouts[name] = id
	return cegui.ParseLayout(name, text)
}

// Import returns the layout that an element of kind [cegui.Import] names.
func (l *Loader) Import(w *cegui.Window) (*cegui.Layout, error) {
	id, err := l.find(l.layouts[w.File], w.Filename, "layouts")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", w.Where(), err)
	}
	return l.Layout(id)
}

// find looks for a file that another names: beside that, in the folder for its
// kind next to or within that one's folder, or by its assign if it has one.
func (l *Loader) find(from asset.ID, name, folder string) (asset.ID, error) {
	if strings.Contains(name, ":") {
		return asset.ID(name), l.assets.Exists(asset.ID(name))
	}
	name = strings.ReplaceAll(name, `\`, "/")
	base := path.Base(name) // old programs gave paths from their own folder
	places := []string{name, "../" + folder + "/" + name, folder + "/" + name, base, "../" + folder + "/" + base}
	for _, place := range places {
		if id := from.Relative(place); l.assets.Exists(id) == nil {
			return id, nil
		}
	}
	for _, place := range places {
		_, _ = l.assets.Follow(from.Relative(place)) // to hear when it comes into being
	}
	return "", fmt.Errorf("%w; it is not in a folder %q next to that one either", l.assets.Exists(from.Relative(name)), folder)
}

// parsed reads one of CEGUI's files through the cache.
func parsed[T any](assets *asset.Server, id asset.ID, parse func(string, []byte) (*T, error)) (*T, error) {
	name := assets.Describe(id)
	return asset.Load(assets, id, func(data []byte) (*T, error) {
		file, err := parse(name, data)
		if err != nil { // the server names the file
			return nil, errors.New("line " + strings.TrimPrefix(err.Error(), name+":"))
		}
		return file, nil
	})
}
