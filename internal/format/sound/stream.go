package sound

import (
	"errors"
	"fmt"
	"io"

	"github.com/carina-engine/carina/internal/format/sound/pcm"
)

type stream struct {
	decoder pcm.Decoder
	info    Info
	at      int64     // the frame that Read gives next
	skip    int64     // frames that the decoder gives before that one
	block   []float32 // decoded and not yet read
	err     error
}

func (s *stream) Info() Info { return s.info }

func (s *stream) Read(dst []float32) (int, error) {
	if s.at == s.info.Frames {
		return 0, io.EOF
	}
	channels := s.info.Channels
	dst = dst[:int(min(int64(len(dst)/channels), s.info.Frames-s.at))*channels]
	done := 0
	for done < len(dst) && s.err == nil {
		if len(s.block) == 0 {
			s.refill()
		}
		n := copy(dst[done:], s.block)
		s.block, s.at, done = s.block[n:], s.at+int64(n/channels), done+n
	}
	return done / channels, s.err
}

func (s *stream) refill() {
	block, err := s.decoder.Next()
	if errors.Is(err, io.EOF) {
		err = fmt.Errorf("the %s file is cut short: it ends after %d of its %d frames",
			s.info.Format, max(s.at-s.skip, 0), s.info.Frames)
	}
	if s.err = err; err == nil {
		n := min(s.skip, int64(len(block)/s.info.Channels))
		s.block, s.skip = block[int(n)*s.info.Channels:], s.skip-n
	}
}

func (s *stream) SeekFrame(frame int64) error {
	if frame < 0 || frame > s.info.Frames {
		return fmt.Errorf("cannot seek to frame %d of a sound that has %d", frame, s.info.Frames)
	}
	s.at, s.block, s.err = frame, nil, nil
	if frame < s.info.Frames {
		var start int64
		start, s.err = s.decoder.Locate(frame)
		s.skip = frame - start
	}
	return s.err
}
