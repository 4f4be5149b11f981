package ffmpeg

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/carina-engine/carina/internal/format/sound"
)

// Rate is the number of sample frames in a second of a film's sound.
const Rate = 48000

// SoundInfo describes the streams that Sound returns. They last as long as the film.
func (f *Film) SoundInfo() sound.Info {
	info := sound.Info{Format: "film", Rate: Rate, Channels: 2, Frames: int64(math.Round(f.Duration * Rate))}
	if f.mono {
		info.Channels = 1
	}
	return info
}

// Sound is a film's first sound track, as a [sound.Stream].
type Sound struct {
	film    *Film
	ctx     context.Context
	looping func() bool

	running *process
	ahead   *process // for the next lap
	at      int64
	dry     bool // the track has ended before the film
	bytes   []byte
}

// Sound returns a stream at the film's start. Where looping says so, it has the
// next lap ready in time.
func (f *Film) Sound(ctx context.Context, looping func() bool) *Sound {
	return &Sound{film: f, ctx: ctx, looping: looping}
}

// Info implements [sound.Stream].
func (s *Sound) Info() sound.Info { return s.film.SoundInfo() }

// SeekFrame implements [sound.Stream].
func (s *Sound) SeekFrame(frame int64) error {
	s.running.close()
	if s.running, s.at, s.dry = nil, frame, false; frame == 0 {
		s.running, s.ahead = s.ahead, nil
	}
	return nil
}

// decode pads and trims by the timestamps, so that sample n is always that of its time.
func (s *Sound) decode(frame int64) (*process, error) {
	f, from := s.film, float64(frame)/Rate
	layout := "stereo"
	if f.mono {
		layout = "mono"
	}
	// The run-up lets a codec that overlaps its blocks settle.
	early := min(frame, shortRunUp*Rate)
	filters := fmt.Sprintf("asetpts=PTS-%.6f/TB,aresample=%d:async=1:min_hard_comp=0.02:first_pts=0:rematrix_maxval=1,"+
		"aformat=sample_fmts=flt:channel_layouts=%s,atrim=start_sample=%d", f.origin+from-float64(early)/Rate, Rate, layout, early)
	return f.decode(s.ctx, f.sound, from-shortRunUp, nil, "-af", filters, "-f", "f32le")
}

// Read implements [sound.Stream].
func (s *Sound) Read(dst []float32) (frames int, err error) {
	info := s.Info()
	if s.at >= info.Frames {
		return 0, io.EOF
	}
	frames = int(min(int64(len(dst)/info.Channels), info.Frames-s.at))
	dst = dst[:frames*info.Channels]
	if s.running == nil && !s.dry {
		if s.running, err = s.decode(s.at); err != nil {
			return 0, err
		}
	}
	if s.at += int64(frames); s.ahead == nil && s.at > info.Frames-warmUp*Rate && s.looping() {
		s.ahead, _ = s.decode(0) // the next lap tries again, and reports it
	}
	clear(dst)
	if s.dry {
		return frames, nil
	}
	s.bytes = slices.Grow(s.bytes[:0], 4*len(dst))[:4*len(dst)]
	n, err := io.ReadFull(s.running, s.bytes)
	for i := range n / 4 {
		if x := math.Float32frombits(binary.LittleEndian.Uint32(s.bytes[4*i:])); x >= -16 && x <= 16 { // not NaN either
			dst[i] = x
		}
	}
	if err != nil {
		err, s.running, s.dry = s.running.finish(), nil, true
	}
	return frames, err
}

// Close returns when the processes are gone.
func (s *Sound) Close() error {
	s.running.close()
	s.ahead.close()
	return nil
}
