package sound

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/carina-engine/carina/internal/format/flac"
	"github.com/carina-engine/carina/internal/format/mp3"
	"github.com/carina-engine/carina/internal/format/sound/pcm"
	"github.com/carina-engine/carina/internal/format/vorbis"
	"github.com/carina-engine/carina/internal/format/wav"
)

const formats = "WAV, Ogg Vorbis, MP3 or FLAC"

// strangers are the signatures of what is often taken for one of our formats.
var strangers = [...]struct {
	at         int
	mark, what string
}{
	{4, "ftyp", "an MP4 or M4A file"},
	{0, "\xFF\xF1", "AAC audio"},
	{0, "\xFF\xF9", "AAC audio"},
	{8, "AIF", "an AIFF file"},
	{0, "caff", "a Core Audio file"},
	{0, "RIFX", "a big-endian WAV file"},
	{0, "riff", "a Wave64 file"},
	{0, "\x1A\x45\xDF\xA3", "a WebM or Matroska file"},
	{0, "\x30\x26\xB2\x75", "a Windows Media file"},
	{0, "MThd", "a MIDI file"},
}

func openDecoder(file *pcm.File) (pcm.Decoder, error) {
	at, err := file.SkipID3(0)
	if err != nil {
		return nil, err
	}
	b, err := file.Peek(at, 24)
	if err != nil {
		return nil, err
	}
	head := string(b)
	begins := func(at int, mark string) bool { return bytes.HasPrefix(b[min(at, len(b)):], []byte(mark)) }
	switch {
	case begins(0, "RIFF"), begins(0, "RF64"):
		return wav.Open(file)
	case begins(0, "OggS"):
		return vorbis.Open(file, at)
	case begins(0, "fLaC"):
		return flac.Open(file, at)
	case begins(0, "version https://git-lfs"):
		return nil, errors.New("the file is a Git LFS pointer, not the sound; run git lfs pull")
	}
	for _, s := range strangers {
		if begins(s.at, s.mark) {
			return nil, fmt.Errorf("the file is %s; convert it to %s", s.what, formats)
		}
	}
	// MP3 alone has no signature.
	d, err := mp3.Open(file, at)
	if errors.Is(err, mp3.ErrNoFrames) {
		err = fmt.Errorf("not a %s file: at byte %d it has %+q", formats, at, head[:min(len(head), 12)])
	}
	return d, err
}
