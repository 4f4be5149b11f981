package video

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"sync"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/internal/soundtrack"
	"github.com/carina-engine/carina/internal/textures"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
	"github.com/carina-engine/carina/video/internal/ffmpeg"
)

// Plugin plays every [Video], and the full-screen film. It needs the render
// plugin; with that of input a cut-scene can be skipped, and with that of audio
// films have sound. Its methods are for the goroutine that steps the App.
type Plugin struct {
	// Videos reaches any entity's Video.
	Videos ecs.Map[Video]

	app     *app.App
	render  *render.Plugin
	builder *drawlist.Builder
	journal *journal.Journal
	desk    *soundtrack.Desk

	simulated, local *ecs.Query1[Video]
	sets             map[ecs.Entity]*set
	frame            uint64
	news             []byte
	readNews         func() ([]byte, error)
	ended            []ecs.Entity
	screen           screen

	tools     ffmpeg.Tools
	warned    bool // of the lack of them
	patient   bool // frames wait for pictures although sound leads, for tests in mock time
	open      int  // players
	ctx       context.Context
	cancel    context.CancelFunc
	working   sync.WaitGroup
	leftovers sync.Map // temporary files
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) (err error) {
	if p.render, err = app.Find[*render.Plugin](a); err != nil {
		return fmt.Errorf("video: %w", err)
	}
	w := a.World
	p.app, p.builder, p.journal, p.desk = a, ecs.Resource[drawlist.Builder](w), journal.Of(w), soundtrack.Of(w, a.Snapshots)
	if err := p.openScreen(); err != nil {
		return fmt.Errorf("video: %w", err)
	}
	p.ctx, p.cancel = context.WithCancel(context.Background())
	p.Videos, p.sets, p.readNews = ecs.NewMap[Video](w), map[ecs.Entity]*set{}, p.gatherNews
	p.simulated, p.local = ecs.NewQuery1[Video](w), ecs.NewQuery1[Video](w, ecs.With[ecs.Local]())
	ecs.OnAdd(w, func(_ ecs.Entity, v *Video, _ *ecs.Commands) {
		if !v.filled {
			v.Volume, v.filled = cmp.Or(v.Volume, 1), true
		}
	})
	snapshot.Verify(a.Snapshots, func(_ *snapshot.View, _ ecs.Entity, v *Video) error { return v.verify() })
	a.Snapshots.OnRestore(p.restored)
	a.Assets.AddHolder(func(keep func(asset.ID)) {
		keep(textures.FilmFile(screenTexture))
		for _, s := range p.sets {
			if s.texture.id != "" {
				keep(textures.FilmFile(s.texture.id))
			}
		}
	})
	p.journal.Handle(localEndKind, p.applyLocalEnd)
	p.register(a.Registry)

	a.Systems.Add(systems.TickAnimation, "video.advance", p.tick)
	// This comes before the mixer takes its orders, and before anything is drawn.
	a.Systems.Add(systems.FramePoses, "video.present", p.present)
	a.Systems.Add(systems.Frame2D, "video.screen", p.drawScreen)
	return nil
}

// Close returns when every decoder has ended.
func (p *Plugin) Close() error {
	for _, s := range p.sets {
		s.release()
	}
	p.screen.release()
	p.cancel()
	p.working.Wait()
	p.tools.Wait()
	for name := range p.leftovers.Range {
		_ = os.Remove(name.(string)) // a later game clears up what is left
	}
	return nil
}

// findTools looks again until they are there, since the player may install them meanwhile.
func (p *Plugin) findTools() (_ ffmpeg.Tools, err error) {
	if p.tools.FFmpeg == "" || p.tools.FFprobe == "" {
		p.tools, err = ffmpeg.Find()
	}
	return p.tools, err
}

// A texture is a "video:NAME" that a film shows in.
type texture struct {
	id    asset.ID
	image *textures.Image
}

func (p *Plugin) texture(id asset.ID) texture {
	image, err := textures.Load(p.app.Assets, id)
	p.app.Fail(err)
	return texture{id, image}
}

// show hands a player's new picture over.
func (t texture) show(pl *player) {
	if t.image != nil && pl.fresh && pl.picture != nil {
		t.image.Show(pl.film.Width, pl.film.Height, pl.picture.Pixels)
	}
	pl.fresh = false
}

func (t texture) black() {
	if t.image != nil && t.image.Repeat.Width*t.image.Repeat.Height > 1 {
		t.image.Show(0, 0, nil)
	}
}
