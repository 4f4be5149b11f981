// Package vorbis decodes Ogg Vorbis, following the Vorbis I specification.
package vorbis

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/carina-engine/carina/internal/format/ogg"
	"github.com/carina-engine/carina/internal/format/sound/pcm"
)

// A Decoder is the pcm.Decoder of a file's first Vorbis stream.
type Decoder struct {
	synthesizer
	info    pcm.Info
	packets *ogg.Reader
	audio   ogg.Mark // where the headers end
	start   int64    // the granule position of the first sample; if negative, samples are cut off
	padded  bool     // Next has gone past the last packet
}

// Open reads the headers of a file whose pages begin at an offset.
func Open(file *pcm.File, at int64) (*Decoder, error) {
	packets, err := ogg.Open(file, at, "Vorbis", "\x01vorbis")
	if err != nil {
		return nil, err
	}
	d := &Decoder{packets: packets, info: pcm.Info{Format: "Ogg Vorbis"}}
	if err := d.readHeaders(); err != nil {
		return nil, err
	}
	if d.audio, err = packets.Mark(); err != nil {
		return nil, err
	}
	d.allocate()
	packets.Reserve(2 * len(d.out))
	if err := d.findStart(); err != nil {
		return nil, err
	}
	end, err := packets.End(d.audio)
	if err != nil {
		return nil, err
	}
	d.info.Frames = max(end-max(d.start, 0), 0)
	// A packet that gives samples takes two bytes at least.
	if d.info.Frames > file.Size*int64(d.sizes[1]) {
		return nil, fmt.Errorf("the Ogg Vorbis file is damaged: its last page claims %d frames, which %d bytes cannot hold", d.info.Frames, file.Size)
	}
	return d, nil
}

func (d *Decoder) readHeaders() error {
	for i, name := range [...]string{"identification", "comment", "setup"} {
		p, err := d.packets.Next()
		if errors.Is(err, io.EOF) {
			return fmt.Errorf("the Ogg Vorbis file is cut short: it ends before its %s header does", name)
		} else if err != nil {
			return err
		}
		body, ok := bytes.CutPrefix(p.Data, append([]byte{byte(2*i + 1)}, "vorbis"...))
		switch {
		case !ok:
			err = errors.New("another packet is in its place")
		case i == 0:
			err = d.identify(body)
		case i == 1:
			d.info.LoopStart, d.info.LoopEnd, _ = pcm.ParseComments(body)
		default:
			err = d.read(body)
		}
		if err != nil {
			return fmt.Errorf("the Ogg Vorbis file has a bad %s header, in the page at byte %d: %w", name, p.Page, err)
		}
		if err := d.info.Check(); err != nil {
			return err
		}
	}
	return nil
}

func (d *Decoder) identify(b []byte) error {
	if len(b) < 23 {
		return errors.New("it ends too soon")
	}
	version, short, long := binary.LittleEndian.Uint32(b), b[21]&15, b[21]>>4
	switch {
	case version != 0:
		return fmt.Errorf("it has version %d, where Vorbis I has 0", version)
	case short < 6 || short > long || long > 13:
		return fmt.Errorf("it has blocks of %d and %d samples", 1<<short, 1<<long)
	case b[22]&1 == 0:
		return errors.New("it lacks its framing bit")
	}
	d.channels, d.sizes = int(b[4]), [2]int{1 << (short - 1), 1 << (long - 1)}
	d.info.Channels, d.info.Rate = d.channels, int(binary.LittleEndian.Uint32(b[5:]))
	d.info.Speakers = pcm.Layout(0, d.channels)
	return nil
}

// reach returns the frames that lie between the middle of a packet's block and
// where it crosses either neighbour, or 0 for a packet to be ignored.
func (d *Decoder) reach(packet []byte) int64 {
	r := newBitReader(packet)
	if m := d.readMode(&r); m != nil {
		return int64(d.sizes[m.long] / 2)
	}
	return 0
}

// findStart counts back from the first granule position.
func (d *Decoder) findStart() error {
	for frames, previous := int64(0), int64(0); ; {
		p, err := d.packets.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if reach := d.reach(p.Data); reach > 0 {
			if previous > 0 {
				frames += previous + reach
			}
			previous = reach
		}
		if p.Granule >= 0 && frames > 0 {
			// What the last page lacks is cut off the end instead.
			if d.start = p.Granule - frames; p.Last {
				d.start = max(d.start, 0)
			}
			return nil
		}
	}
}

// Info implements pcm.Decoder.
func (d *Decoder) Info() pcm.Info { return d.info }

// Locate implements pcm.Decoder.
func (d *Decoder) Locate(frame int64) (int64, error) {
	origin, long := max(d.start, 0), int64(d.sizes[1]/2)
	d.previous, d.padded = -1, false
	var p ogg.Packet
	var found bool
	var err error
	if frame > 2*long {
		if p, found, err = d.packets.SeekGranule(d.audio, origin+frame); err != nil {
			return 0, err
		}
	}
	at, reach := p.Granule-origin, int64(0) // at is the middle of the last block
	if found {
		reach = d.reach(p.Data)
	}
	if reach == 0 || at < d.start-origin {
		at, reach, err = d.start-origin, 0, d.packets.Restore(d.audio)
	}
	// Only the block before the frame's is needed, to overlap it.
	for err == nil && (reach == 0 || at+reach+long <= frame) {
		if p, err = d.packets.Next(); err != nil {
			break
		} else if next := d.reach(p.Data); next > 0 {
			if reach > 0 {
				at += reach + next
			}
			reach = next
		}
	}
	if err == nil {
		d.decode(p.Data)
	} else if !errors.Is(err, io.EOF) {
		return 0, err
	}
	return at, nil
}

// Next implements pcm.Decoder.
func (d *Decoder) Next() ([]float32, error) {
	p, err := d.packets.Next()
	if errors.Is(err, io.EOF) && !d.padded {
		// A muxer that works from rounded times may put the end a little late.
		d.padded = true
		clear(d.out)
		return d.out, nil
	} else if err != nil {
		return nil, err
	}
	out := d.decode(p.Data)
	if !inRange(out) {
		return nil, fmt.Errorf("the Ogg Vorbis file is damaged: a packet in the page at byte %d decodes to over %d times full scale", p.Page, pcm.MaxLevel)
	}
	return out, nil
}
