package audio

import (
	"errors"
	"io"
	"math"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/format/sound"
)

// Info describes a sound file. Levels have full scale at 1.
type Info struct {
	Format     string    `json:"format"` // "WAV", "Ogg Vorbis", "MP3" or "FLAC"
	Rate       int       `json:"rate"`   // frames a second
	Channels   int       `json:"channels"`
	Frames     int64     `json:"frames"`   // samples in each channel
	Duration   float64   `json:"duration"` // seconds
	Peak       float64   `json:"peak"`
	RMS        float64   `json:"rms"` // over all channels
	ChannelRMS []float64 `json:"channelRms"`
	// The frames from LoopStart to just before LoopEnd are the file's own
	// loop. Both are 0 if it has none.
	LoopStart int64 `json:"loopStart"`
	LoopEnd   int64 `json:"loopEnd"`
}

// Inspect decodes all of a sound file, in constant memory, and measures it.
// It needs no App. The result is cached, as an asset is.
func Inspect(assets *asset.Server, source asset.ID) (Info, error) {
	return asset.LoadReader(assets, source, func(r *asset.Reader) (Info, error) {
		s, err := sound.Open(r, r.Size())
		if err != nil {
			return Info{}, err
		}
		return measureFile(s)
	})
}

func measureFile(s sound.Stream) (Info, error) {
	info := s.Info()
	f := Info{
		Format: info.Format, Rate: info.Rate, Channels: info.Channels, Frames: info.Frames,
		Duration: float64(info.Frames) / float64(info.Rate), ChannelRMS: make([]float64, info.Channels),
		LoopStart: info.LoopStart, LoopEnd: info.LoopEnd,
	}
	for samples := make([]float32, 1024*info.Channels); ; {
		n, err := s.Read(samples)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return Info{}, err
		}
		for i, v := range samples[:n*info.Channels] {
			f.Peak = max(f.Peak, math.Abs(float64(v)))
			f.ChannelRMS[i%info.Channels] += float64(v) * float64(v)
		}
	}
	for c, sum := range f.ChannelRMS {
		mean := sum / float64(max(info.Frames, 1))
		f.RMS, f.ChannelRMS[c] = f.RMS+mean, math.Sqrt(mean)
	}
	f.RMS = math.Sqrt(f.RMS / float64(info.Channels))
	return f, nil
}
