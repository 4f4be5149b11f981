package browser

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"os"
	"time"

	"golang.org/x/image/draw"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/folders"
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/internal/format/picture"
)

const (
	previewSide = 64 // pixels
	thumbSide   = 2 * previewSide
)

var pictures = []string{".png", ".jpg", ".jpeg", ".dds", ".tga", ".bmp"}

// preview shows the selected picture. Another goroutine makes a small copy, so a large
// one neither holds up a frame nor stays in memory.
type preview struct {
	core  *core.Core
	row   gui.Row
	image gui.Image
	text  gui.Label

	file    asset.ID
	written time.Time
	stale   bool
	made    chan thumbnail // nil unless one is being made
}

type thumbnail struct {
	file asset.ID
	text string
}

func newPreview(c *core.Core, parent gui.Handle) *preview {
	p := &preview{core: c, row: gui.Add[gui.Row](parent, "preview")}
	p.image, p.text = gui.Add[gui.Image](p.row, "image"), gui.Add[gui.Label](p.row, "text", "Hint")
	p.row.SetSpacing(2 * look.Gap)
	p.row.SetVisible(false)
	p.image.SetSize(geom.V2(previewSide, previewSide))
	p.text.SetWrap(true)
	p.text.SetStretch(1)
	p.text.SetMaxSize(geom.V2(0, previewSide))
	c.App.OnClose(func() {
		if p.made != nil {
			<-p.made
		}
	})
	return p
}

func (p *preview) show(file asset.ID) {
	if !folders.HasExtension(file, pictures) {
		file = ""
	}
	if file != p.file {
		p.file, p.stale = file, file != ""
		p.row.SetVisible(p.row.Visible() && p.stale)
	}
}

// refresh follows a change to the file.
func (p *preview) refresh() { p.stale = p.file != "" && (p.stale || !p.writtenAt().Equal(p.written)) }

func (p *preview) writtenAt() time.Time {
	name, _ := p.core.App.Assets.Path(p.file) // without one there is no time
	if info, err := os.Stat(name); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

func (p *preview) update() {
	select {
	case t := <-p.made:
		if p.made = nil; !p.stale && p.file != "" {
			p.core.Fail(p.image.SetImage(string(t.file)))
			p.text.SetText(t.text)
			p.row.SetVisible(true)
		}
	default:
	}
	if p.stale && p.made == nil {
		made, assets, file := make(chan thumbnail, 1), p.core.App.Assets, p.file
		p.made, p.stale, p.written = made, false, p.writtenAt()
		go func() {
			t, err := shrink(assets, file)
			if err != nil {
				t = thumbnail{asset.ID(look.Icon("warning")), err.Error()}
			}
			made <- t
		}()
	}
}

// shrink writes a small copy of a picture, on a chequered ground.
func shrink(assets *asset.Server, file asset.ID) (thumbnail, error) {
	data, err := assets.Read(file)
	if err != nil {
		return thumbnail{}, err
	}
	whole, err := picture.Decode(data)
	if err != nil {
		return thumbnail{}, err
	}
	size := whole.Rect.Size()
	longest := max(size.X, size.Y, 1)
	small := image.NewRGBA(image.Rect(0, 0, max(1, size.X*thumbSide/longest), max(1, size.Y*thumbSide/longest)))
	for y := range small.Rect.Dy() {
		for x := range small.Rect.Dx() {
			small.Set(x, y, color.Gray{0x38 + 0x18*uint8((x/16+y/16)%2)})
		}
	}
	var scaler draw.Scaler = draw.BiLinear
	if longest <= thumbSide/2 {
		scaler = draw.NearestNeighbor
	}
	scaler.Scale(small, small.Rect, whole, whole.Rect, draw.Over, nil)
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, small); err != nil {
		return thumbnail{}, err
	}
	_, name := folders.Split(file)
	t := thumbnail{
		file: asset.ID(fmt.Sprintf("temp:editor/preview-%08x.png", crc32.ChecksumIEEE(encoded.Bytes()))),
		text: fmt.Sprintf("%s\n%d × %d pixels\n%d kB", name, size.X, size.Y, (len(data)+999)/1000),
	}
	return t, assets.Write(t.file, encoded.Bytes())
}
