// Package tiled reads tile layers from the JSON maps of the Tiled editor.
package tiled

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/carina-engine/carina/internal/plain"
	"github.com/carina-engine/carina/internal/suggest"
)

// MaxCells is the most cells that a layer may have.
const MaxCells = 1 << 24

const maxNesting = 256

const (
	flipBits = 0xe0000000
	idBits   = 0x0fffffff // the bit between turns hexagons
)

// Layer is a tile layer with its tile set.
type Layer struct {
	Columns, Rows int32
	Cells         []uint32 // 0, or a tile's number from 1 with Tiled's flip bits

	Image                 string // relative to the map; empty if no cell has a tile
	TileWidth, TileHeight int32
	Margin, Spacing       int32
}

type file struct {
	Orientation           string
	Infinite              bool
	TileWidth, TileHeight int32
	Layers                []layer
	Tilesets              []tileset
}

type layer struct {
	Name, Type, Compression string
	Width, Height           int32
	Data                    json.RawMessage
	Layers                  []layer
}

type tileset struct {
	FirstGID              uint32
	Source, Name, Image   string
	TileWidth, TileHeight int32
	Margin, Spacing       int32
}

// Decode returns the tile layer with a name, or the first for the empty name. read gives the bytes of a tile set
// that has a file of its own.
func Decode(data []byte, name string, read func(name string) ([]byte, error)) (*Layer, error) {
	var f file
	switch err := parse(data, &f); {
	case err != nil:
		return nil, err
	case f.Orientation == "":
		return nil, errors.New("this is not a map of the Tiled editor: it has no orientation")
	case f.Orientation != "orthogonal":
		return nil, fmt.Errorf("the map is %s, but only orthogonal maps can be shown", f.Orientation)
	case f.Infinite:
		return nil, errors.New("the map is infinite; turn that off in Tiled's map properties")
	}
	var names []string
	found := find(f.Layers, name, &names)
	if found == nil && len(names) == 0 {
		return nil, errors.New("the map has no tile layer")
	} else if found == nil {
		return nil, fmt.Errorf("there is no tile layer %q%s", name, suggest.Hint(name, names))
	}
	l := &Layer{Columns: found.Width, Rows: found.Height, TileWidth: f.TileWidth, TileHeight: f.TileHeight}
	var err error
	if l.Cells, err = found.cells(); err == nil {
		err = l.takeTileset(f.Tilesets, read)
	}
	if err != nil {
		return nil, fmt.Errorf("layer %q: %w", found.Name, err)
	}
	return l, nil
}

func parse(data []byte, into any) error {
	data, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return err
	}
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("<")) {
		return errors.New("this is XML; save it from Tiled as JSON")
	}
	line := func(offset int64) int { return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")) }
	if at := plain.TooDeep(data, maxNesting); at >= 0 {
		return fmt.Errorf("line %d: the JSON is nested deeper than the limit of %d", line(int64(at)), maxNesting)
	}
	err = json.Unmarshal(data, into)
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", line(e.Offset), err)
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %s cannot be this %s", line(e.Offset), strings.ToLower(e.Field), e.Value)
	}
	return err
}

func find(layers []layer, name string, names *[]string) *layer {
	for i := range layers {
		l := &layers[i]
		if l.Type == "tilelayer" {
			if *names = append(*names, l.Name); name == "" || l.Name == name {
				return l
			}
		} else if found := find(l.Layers, name, names); found != nil {
			return found
		}
	}
	return nil
}

func (l *layer) cells() (cells []uint32, err error) {
	count := int64(l.Width) * int64(l.Height)
	if l.Width < 1 || l.Height < 1 || count > MaxCells {
		return nil, fmt.Errorf("it is %dx%d, but must have from 1 to %d cells", l.Width, l.Height, MaxCells)
	}
	var text string
	if json.Unmarshal(l.Data, &text) == nil {
		cells, err = unpack(text, l.Compression, count)
	} else if json.Unmarshal(l.Data, &cells) != nil {
		err = errors.New("its data is neither a list of tile numbers nor base64")
	}
	if err == nil && int64(len(cells)) != count {
		err = fmt.Errorf("it is %dx%d, but its data does not have %d cells", l.Width, l.Height, count)
	}
	return cells, err
}

// unpack reads at most one cell more than count.
func unpack(text, compression string, count int64) (cells []uint32, err error) {
	r := base64.NewDecoder(base64.StdEncoding, strings.NewReader(strings.TrimSpace(text)))
	switch compression {
	case "":
	case "zlib":
		r, err = zlib.NewReader(r)
	case "gzip":
		r, err = gzip.NewReader(r)
	default:
		return nil, fmt.Errorf("its compression is %s; choose CSV, zlib or gzip in Tiled's map properties", compression)
	}
	var raw []byte
	if err == nil {
		raw, err = io.ReadAll(io.LimitReader(r, 4*count+4))
	}
	if err != nil {
		return nil, fmt.Errorf("its data is damaged: %w", err)
	}
	cells = make([]uint32, len(raw)/4)
	for i := range cells {
		cells[i] = binary.LittleEndian.Uint32(raw[4*i:])
	}
	return cells, nil
}

// takeTileset finds the one tile set that the cells use, and numbers them within it.
func (l *Layer) takeTileset(sets []tileset, read func(string) ([]byte, error)) error {
	lowest, highest := uint32(idBits), uint32(0)
	for _, cell := range l.Cells {
		if id := cell & idBits; id != 0 {
			lowest, highest = min(lowest, id), max(highest, id)
		}
	}
	if highest == 0 {
		return nil
	}
	var set tileset
	for _, s := range sets {
		if s.FirstGID > lowest && s.FirstGID <= highest {
			return errors.New("it uses more than one tile set; give each set a layer of its own")
		} else if s.FirstGID <= lowest && s.FirstGID > set.FirstGID {
			set = s
		}
	}
	if set.FirstGID == 0 {
		return fmt.Errorf("no tile set has tile %d", lowest)
	}
	for i, cell := range l.Cells {
		if l.Cells[i] = 0; cell&idBits != 0 {
			l.Cells[i] = cell&flipBits | (cell&idBits - set.FirstGID + 1)
		}
	}
	source := strings.ReplaceAll(set.Source, `\`, "/")
	if source != "" {
		data, err := read(source)
		if err == nil {
			err = parse(data, &set)
		}
		if err != nil {
			return fmt.Errorf("tile set %s: %w", source, err)
		}
	}
	if set.Image == "" {
		return fmt.Errorf("tile set %q is a collection of images, but must be a single one", set.Name)
	}
	if set.TileWidth != l.TileWidth || set.TileHeight != l.TileHeight {
		return fmt.Errorf("tile set %q has tiles of %dx%d, but the map's cells are %dx%d", set.Name, set.TileWidth, set.TileHeight, l.TileWidth, l.TileHeight)
	}
	l.Image, l.Margin, l.Spacing = path.Join(path.Dir(source), strings.ReplaceAll(set.Image, `\`, "/")), set.Margin, set.Spacing
	return nil
}
