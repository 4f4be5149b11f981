// Package standard is the default skin: a scheme, looks, an imageset and fonts, in the same formats as any other.
package standard

import (
	"bytes"
	"embed"
	"io/fs"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/gui/internal/skin"
)

//go:generate go run ./art skin

const (
	// Assign is the name under which Load puts the files.
	Assign = "carinaskin"
	// Scheme is the file that lists the others.
	Scheme = "carina.scheme"
	// Font is the font of widgets that name none.
	Font = "Sans"
	// MonoFont is the font for code.
	MonoFont = "Mono"
	// Theme is the look from which all others inherit their colours.
	Theme = "Carina/Theme"
	// BaseTheme is the look that defines those colours.
	BaseTheme = "Carina/Dark"
)

//go:embed skin
var embedded embed.FS

// Files returns the skin's files, all in one folder.
func Files() fs.FS {
	files, _ := fs.Sub(embedded, "skin") // the name is valid
	return files
}

// HasType reports whether the scheme maps a type, without loading it.
func HasType(name string) bool {
	scheme, _ := fs.ReadFile(Files(), Scheme) // it is embedded
	return bytes.Contains(scheme, []byte(`windowType="`+name+`"`))
}

// Load adds the skin to a loader's library, under whatever else is there.
func Load(assets *asset.Server, loader *skin.Loader) error {
	if err := assets.AssignFS(Assign, Files()); err != nil {
		return err
	}
	return loader.LoadUnder(Assign + ":" + Scheme)
}
