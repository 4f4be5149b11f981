package wav

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/carina-engine/carina/internal/format/sound/pcm"
)

// Format tags.
const (
	tagPCM        = 0x0001
	tagFloat      = 0x0003
	tagExtensible = 0xFFFE
)

// guidTail ends the GUID of each extensible sub-format that stands for a
// format tag. The tag is in the two bytes before it.
const guidTail = "\x00\x00\x00\x00\x10\x00\x80\x00\x00\xAA\x00\x38\x9B\x71"

type format struct {
	info  pcm.Info
	float bool
	width int // bytes a sample
}

// A span is the body of a chunk. Its zero value is a chunk not found.
type span struct{ at, size int64 }

type chunks struct{ format, data, sampler span }

// findChunks takes the chunks in any order. It ignores the size in the RIFF
// header, which many writers get wrong.
func findChunks(file *pcm.File) (c chunks, err error) {
	b, err := file.Peek(0, 12)
	if err != nil {
		return c, err
	} else if len(b) < 12 || string(b[:4]) != "RIFF" && string(b[:4]) != "RF64" || string(b[8:]) != "WAVE" {
		return c, errors.New(`not a WAV file: it does not begin with "RIFF" and "WAVE"`)
	}
	var wideSize int64 // of the data, in an RF64 file
	for at := int64(12); at+8 <= file.Size; {
		if b, err = file.Peek(at, 24); err != nil {
			return c, err
		}
		id, body := string(b[:4]), span{at + 8, int64(binary.LittleEndian.Uint32(b[4:]))}
		left := file.Size - body.at
		if id == "data" && c.data.at == 0 {
			// A writer to a pipe cannot go back to put in the size, and
			// leaves 0 or a number just under 2 or 4 GiB.
			switch {
			case wideSize > 0:
				body.size = wideSize
			case body.size >= 0x7FFF0000, body.size == 0 && !beginsChunk(b[8:], left):
				body.size = left
			}
		}
		if body.size > left {
			if c.format.at != 0 && c.data.at != 0 {
				break // a tag, or rubbish after the sound
			}
			return c, fmt.Errorf("the WAV file is cut short: its %q chunk at byte %d has %d of %d bytes", string(b[:4]), at, left, body.size)
		}
		switch {
		case id == "fmt " && c.format.at == 0:
			c.format = body
		case id == "data" && c.data.at == 0:
			c.data = body
		case id == "smpl":
			c.sampler = body
		case id == "ds64" && body.size >= 16:
			wideSize = int64(binary.LittleEndian.Uint64(b[16:]))
		}
		at = body.at + body.size
		if body.size&1 == 1 {
			// Chunks begin at even offsets, but some writers omit the padding.
			if b, err = file.Peek(at, 9); err != nil {
				return c, err
			} else if !beginsChunk(b, file.Size-at) || beginsChunk(b[1:], file.Size-at-1) {
				at++
			}
		}
	}
	switch {
	case c.format.at == 0:
		return c, fmt.Errorf("the WAV file has no format chunk in its %d bytes", file.Size)
	case c.data.at == 0:
		return c, fmt.Errorf("the WAV file has no data chunk in its %d bytes", file.Size)
	}
	return c, nil
}

// beginsChunk reports whether b looks like a chunk that fits in left bytes.
func beginsChunk(b []byte, left int64) bool {
	if len(b) < 8 {
		return false
	}
	for _, letter := range b[:4] {
		if letter < ' ' || letter > '~' {
			return false
		}
	}
	return int64(binary.LittleEndian.Uint32(b[4:])) <= left-8
}

func parseFormat(b []byte) (format, error) {
	if len(b) < 16 {
		return format{}, fmt.Errorf("the WAV format chunk has %d bytes and needs 16", len(b))
	}
	le := binary.LittleEndian
	tag, channels, rate := le.Uint16(b), int(le.Uint16(b[2:])), le.Uint32(b[4:])
	frameSize, bits := int(le.Uint16(b[12:])), int(le.Uint16(b[14:]))
	var mask pcm.Speakers
	if tag == tagExtensible {
		if len(b) < 40 {
			return format{}, fmt.Errorf("the extensible WAV format chunk has %d bytes and needs 40", len(b))
		}
		if string(b[26:40]) != guidTail {
			return format{}, fmt.Errorf("WAV sub-format %x is not supported; convert the file to PCM", b[24:40])
		}
		tag, mask = le.Uint16(b[24:]), pcm.Speakers(le.Uint32(b[20:]))
	}
	// Samples of 12 or 20 bits lie in the high end of whole bytes.
	f := format{float: tag == tagFloat, width: (bits + 7) / 8,
		info: pcm.Info{Format: "WAV", Rate: int(rate), Channels: channels, Speakers: pcm.Layout(mask, channels)}}
	switch {
	case tag != tagPCM && tag != tagFloat:
		return f, fmt.Errorf("WAV encoding 0x%04X%s is not supported; convert the file to PCM", tag, encodingName(tag))
	case f.float && bits != 32 && bits != 64:
		return f, fmt.Errorf("the WAV file has floats of %d bits; only 32 and 64 are supported", bits)
	case !f.float && (bits < 1 || bits > 32):
		return f, fmt.Errorf("the WAV file has samples of %d bits; the limit is 1 to 32", bits)
	case frameSize != channels*f.width:
		return f, fmt.Errorf("the WAV header gives %d bytes a frame, but %d channels of %d bits take %d",
			frameSize, channels, bits, channels*f.width)
	}
	return f, f.info.Check()
}

func encodingName(tag uint16) string {
	switch tag {
	case 0x02, 0x11:
		return " (ADPCM)"
	case 0x06:
		return " (A-law)"
	case 0x07:
		return " (mu-law)"
	case 0x50, 0x55:
		return " (MPEG)"
	}
	return ""
}

// parseLoop returns the first loop of a sampler chunk, if it runs forwards.
func parseLoop(b []byte) (start, end int64) {
	le := binary.LittleEndian
	if len(b) < 60 || le.Uint32(b[28:]) == 0 || le.Uint32(b[40:]) != 0 {
		return 0, 0
	}
	return int64(le.Uint32(b[44:])), int64(le.Uint32(b[48:])) + 1 // the file gives the last frame played
}
