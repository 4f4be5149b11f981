package sprite

import (
	"cmp"
	"fmt"
	"hash/crc32"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/overlay"
)

// blankSide is the size of a sprite that has neither a texture nor a size.
const blankSide = 32

// Sprite shows an image, or a part of one, at its entity. The zero value is a
// white square of 32 units.
type Sprite struct {
	Texture   asset.ID   `doc:"The image file. Without one the sprite is a plain rectangle." file:"picture"`
	Region    [4]float32 `doc:"The part of the image to use, in texels: x, y, width and height. A zero width or height reaches to the edge." min:"0"`
	FrameSize geom.Vec2  `doc:"Divides the region into frames of this many texels; 0 leaves a side undivided." min:"0" carina:",uniform"`
	Frame     int32      `doc:"The frame to show, counted from 0 in reading order." min:"0"`
	Size      geom.Vec2  `doc:"The width and height in units; 0 both ways is the frame's own." min:"0" carina:",uniform"`
	Pivot     geom.Vec2  `doc:"The point that lies at the position, in sizes from the centre: [0, 0.5] is the middle of the bottom edge."`
	Color     geom.Color `doc:"Multiplies the image."`
	Order     int16      `doc:"Higher orders are drawn over lower ones."`
	YSort     bool       `doc:"Within its order, it is drawn over those that are higher up in the world." carina:"ySort"`
	FlipX     bool       `doc:"Mirrors it left to right about its pivot."`
	FlipY     bool       `doc:"Mirrors it top to bottom about its pivot."`
	Additive  bool       `doc:"Adds light instead of covering."`
	Nearest   bool       `doc:"Shows texels as sharp squares, for pixel art."`
	Hidden    bool       `doc:"It is not drawn."`
}

func orWhite(c geom.Color) geom.Color { return cmp.Or(c, geom.RGB(1, 1, 1)) }

// look is a Sprite made ready to draw. The zero value draws nothing.
type look struct {
	corner, size geom.Vec2 // in the entity's space; the size is negative where it is flipped
	color        [4]uint8
	flags        drawlist.QuadFlags
	region       [4]float32
	key          uint64 // see entry
	sheet        uint32
	ySort        bool
}

// looks keeps each sprite's look up to date, and numbers the textures in use.
type looks struct {
	changed *ecs.Query
	of      ecs.Map[look]
	seen    ecs.Version
	assets  uint64 // the generation that the sheets are of
	sheets  []*drawlist.Texture
	byFile  map[asset.ID]sheetEntry
}

type sheetEntry struct {
	index uint32
	rank  uint16 // from the file's name, so that the order of drawing is the same in every run
	err   error
}

func (l *looks) open(w *ecs.World) {
	*l = looks{changed: ecs.NewQuery(w, ecs.Watch[Sprite](), ecs.IncludeLocal()), of: ecs.NewMap[look](w), byFile: map[asset.ID]sheetEntry{}}
}

// sheet returns a file's texture, or with an error a blank one.
func (p *Plugin) sheet(id asset.ID) (*drawlist.Texture, error) {
	t, err := p.files.Image(id)
	if t.Streamed {
		t, _ = p.files.Image("")
		err = fmt.Errorf("%s is a film's picture, which draw.image can show but sprites and tiles cannot", id)
	} else if t.Format == drawlist.Rendered {
		t, _ = p.files.Image("")
		err = fmt.Errorf("%s is a camera's picture, which draw.image can show but sprites and tiles cannot", id)
	}
	return t, err
}

func (p *Plugin) sheetEntry(id asset.ID) sheetEntry {
	l := &p.looks
	s, ok := l.byFile[id]
	if !ok {
		texture, err := p.sheet(id)
		s = sheetEntry{uint32(len(l.sheets)), uint16(crc32.ChecksumIEEE([]byte(id))), err}
		l.byFile[id], l.sheets = s, append(l.sheets, texture)
	}
	return s
}

func (p *Plugin) updateLooks() {
	l := &p.looks
	if now := p.app.Assets.Generation(); now != l.assets {
		clear(l.byFile)
		clear(l.sheets)
		l.assets, l.sheets = now, l.sheets[:0]
		for range l.changed.Changed(&l.seen) {
			break // all are done below
		}
		for rows := range l.changed.Chunks() {
			p.updateRows(rows)
		}
	}
	for rows := range l.changed.Changed(&l.seen) {
		p.updateRows(rows)
	}
}

func (p *Plugin) updateRows(rows ecs.Chunk) {
	sprites, looks := p.Sprites.ReadColumn(rows), p.looks.of.Column(rows)
	var sheet sheetEntry
	for i := range sprites {
		s := &sprites[i]
		if i == 0 || s.Texture != sprites[i-1].Texture {
			sheet = p.sheetEntry(s.Texture)
		}
		if err := s.resolve(&looks[i], sheet, p.looks.sheets[sheet.index]); err != nil {
			p.fail(rows.Entities()[i], "Sprite", err)
		}
	}
}

// resolve works out a look. With an error that is a magenta square, so that the sprite can still be seen.
func (s *Sprite) resolve(l *look, sheet sheetEntry, texture *drawlist.Texture) error {
	region, err := [4]float32{0, 0, 1, 1}, sheet.err
	size, color := geom.V2(blankSide, blankSide), orWhite(s.Color)
	if err == nil && s.Texture != "" {
		region, err = s.frameIn(texture)
		size = geom.V2(region[2], region[3])
	}
	if err == nil && !(s.Size.IsFinite() && s.Pivot.IsFinite()) {
		err = fmt.Errorf("the size is %v and the pivot %v, but both must be finite", s.Size, s.Pivot)
	}
	if err != nil {
		region, size, color = [4]float32{0, 0, float32(texture.Width), float32(texture.Height)}, geom.V2(blankSide, blankSide), geom.RGB(1, 0, 1)
	}
	if s.Hidden {
		*l = look{}
		return err
	}
	size = cmp.Or(s.Size, size)
	if s.FlipX {
		size.X = -size.X
	}
	if s.FlipY {
		size.Y = -size.Y
	}
	*l = look{
		corner: size.Scale(geom.V2(-0.5, -0.5).Sub(s.Pivot)), size: size, region: region,
		color: drawlist.Premultiplied(color, s.Additive), flags: flagsOf(s.Nearest),
		key: orderBits(s.Order)<<48 | uint64(sheet.rank), sheet: sheet.index, ySort: s.YSort,
	}
	return err
}

func (s *Sprite) frameIn(texture *drawlist.Texture) ([4]float32, error) {
	r, err := overlay.Region(texture, s.Region)
	if err != nil {
		return r, err
	}
	w, h := cmp.Or(s.FrameSize.X, r[2]), cmp.Or(s.FrameSize.Y, r[3])
	if !(w >= min(1, r[2]) && w <= r[2] && h >= min(1, r[3]) && h <= r[3]) {
		return r, fmt.Errorf("a frameSize of %vx%v does not fit in %vx%v texels of %s", w, h, r[2], r[3], texture.Name)
	}
	columns, rows := int32(r[2]/w), int32(r[3]/h)
	if s.Frame < 0 || s.Frame >= columns*rows {
		return r, fmt.Errorf("there is no frame %d: with a frameSize of %vx%v, %s has frames 0 to %d", s.Frame, w, h, texture.Name, columns*rows-1)
	}
	return [4]float32{r[0] + float32(s.Frame%columns)*w, r[1] + float32(s.Frame/columns)*h, w, h}, nil
}

func flagsOf(nearest bool) drawlist.QuadFlags {
	if nearest {
		return drawlist.Unfiltered
	}
	return 0
}

func orderBits(order int16) uint64 { return uint64(uint16(order) ^ 1<<15) }
