package audio

import (
	"errors"
	"fmt"
	"io"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/audio/internal/mixer"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/format/sound"
)

// mostHeld is the most samples of a file that is kept in memory: 4 MiB.
const mostHeld = 1 << 20

func (p *Plugin) openAssets() {
	p.clips = map[asset.ID]*mixer.Clip{}
	p.app.Assets.AddKind(func(id asset.ID) error {
		_, err := read(p.app.Assets, id)
		return err
	}, sound.Extensions()...)
}

func (p *Plugin) load(source asset.ID) (clip *mixer.Clip, err error) {
	if source == "" {
		return nil, errors.New("the sound has no source to play")
	}
	if clip = p.clips[source]; clip == nil || p.assets != p.app.Assets.Generation() {
		if clip, err = read(p.app.Assets, source); err == nil {
			p.clips[source] = clip
		}
	}
	return clip, err
}

// read decodes a short file, and only the headers of a long one.
func read(assets *asset.Server, source asset.ID) (*mixer.Clip, error) {
	return asset.LoadReader(assets, source, func(r *asset.Reader) (*mixer.Clip, error) {
		s, err := sound.Open(r, r.Size())
		if err != nil {
			return nil, err
		}
		info := s.Info()
		if info.Frames > mostHeld/int64(info.Channels) {
			return mixer.Stream(info, func() (sound.Stream, error) { return openStream(assets, source) })
		}
		samples, err := sound.ReadAll(s)
		if err != nil {
			return nil, err
		}
		return mixer.NewClip(info, samples)
	})
}

func openStream(assets *asset.Server, source asset.ID) (sound.Stream, error) {
	r, err := assets.Open(source)
	if err != nil {
		return nil, err
	}
	s, err := sound.Open(r, r.Size())
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return struct {
		sound.Stream
		io.Closer
	}{s, r}, nil
}

// prepare loads a source that is new, or that failed and is to be played again.
func (p *Plugin) prepare(e ecs.Entity, s *Sound, b *playback) {
	if b.source == s.Source && (b.clip != nil || !s.Playing) {
		return
	}
	*b = playback{source: s.Source}
	if s.Source == "" && !s.Playing {
		return
	}
	var err error
	if b.clip, err = p.load(s.Source); err != nil {
		p.app.Fail(fmt.Errorf("%s: %w", p.app.Registry.Describe(e), err))
	}
}

// followAssets gives each sound its file's newest clip. One that is playing goes
// on from the same time in it.
func (p *Plugin) followAssets() {
	now := p.app.Assets.Generation()
	if now == p.assets {
		return
	}
	p.assets = now
	clear(p.clips)
	for _, q := range [...]*ecs.Query2[Sound, playback]{p.simulated, p.local} {
		for s, b := range q.Each() {
			if b.clip == nil || b.source != s.Source {
				continue // prepare loads these
			}
			clip, err := p.load(s.Source)
			if p.app.Fail(err); clip != b.clip {
				b.clip, b.voices = clip, [outputCount]mixer.Voice{}
				if clip == nil {
					b.silence()
				}
			}
		}
	}
}
