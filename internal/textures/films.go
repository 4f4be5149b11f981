package textures

import (
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/drawlist"
)

// FilmPrefix begins the name of a film's picture.
const FilmPrefix = "video:"

// isFilm leaves the names of files to a game that has an assign "video".
func isFilm(id asset.ID) bool {
	name, ok := strings.CutPrefix(string(id), FilmPrefix)
	return ok && !strings.ContainsAny(name, `.:/\`)
}

// FilmFile returns the name under which the asset server keeps a film's picture.
// No camera's target has a slash.
func FilmFile(id asset.ID) asset.ID { return cameraAssign + ":video/" + id[len(FilmPrefix):] }

func loadFilm(assets *asset.Server, id asset.ID) (*Image, error) {
	return asset.LoadFile(assets, FilmFile(id), func(*asset.File) (*Image, error) {
		img := newImage(drawlist.Texture{Name: string(id), Streamed: true})
		img.Show(0, 0, nil)
		return img, nil
	})
}

// Show makes opaque RGBA pixels the picture of a "video:NAME", or black for nil.
// They must stay as they are until the next call.
func (img *Image) Show(width, height int, pixels []byte) {
	if pixels == nil {
		width, height, pixels = 1, 1, []byte{0, 0, 0, 0xff}
	}
	img.each(func(_ Sampling, t *drawlist.Texture) {
		t.Width, t.Height, t.Pixels, t.Version = width, height, pixels, t.Version+1
	})
}
