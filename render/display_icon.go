package render

import (
	"fmt"
	"image"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/picture"
)

// largestIcon keeps an icon within what window systems take in one request.
const largestIcon = 1024

type icon struct {
	id      asset.ID
	picture *image.NRGBA
	shownOn drawlist.Sink
}

// SetIcon gives the window a picture, best a square of 64 to 256 pixels. The
// empty id goes back to the system's own. macOS takes its icon from the
// program's bundle instead.
func (p *Plugin) SetIcon(id asset.ID) error {
	next := icon{id: id}
	if id != "" {
		data, err := p.app.Assets.Read(id)
		if err != nil {
			return err
		}
		if next.picture, err = picture.Decode(data); err != nil {
			return fmt.Errorf("%s: %w", p.app.Assets.Describe(id), err)
		} else if size := next.picture.Rect.Size(); max(size.X, size.Y) > largestIcon {
			return fmt.Errorf("%s is %dx%d, but an icon has at most %d pixels a side", p.app.Assets.Describe(id), size.X, size.Y, largestIcon)
		}
	}
	p.icon = next
	return nil
}

// showIcon also covers a window that opens later.
func (p *Plugin) showIcon() {
	if sink := p.builder.Sink(); sink != p.icon.shownOn {
		if window, ok := sink.(drawlist.Iconic); ok {
			window.SetIcon(p.icon.picture)
		}
		p.icon.shownOn = sink
	}
}
