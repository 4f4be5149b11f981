// Package flac decodes the frames of FLAC files with mewkiz/flac, and does for
// itself the metadata and seeking, in constant memory.
package flac

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/carina-engine/carina/internal/format/sound/pcm"
)

const (
	minDepth, maxDepth = 4, 24
	// maxMisses bounds the work that one search spends on false headers.
	maxMisses = 64
)

// A Decoder is the pcm.Decoder of a FLAC file.
type Decoder struct {
	file     *pcm.File
	info     pcm.Info
	depth    int    // bits a sample
	maxBlock int    // frames
	audio    int64  // the offset of the first frame
	first    header // its header
	next     place
	misses   int
	source   source
	block    []float32
}

// A place is the offset of a frame in the file, and of its samples in the sound.
type place struct{ at, frame int64 }

// Open reads the metadata of a file whose "fLaC" is at an offset.
func Open(file *pcm.File, at int64) (*Decoder, error) {
	d := &Decoder{file: file, info: pcm.Info{Format: "FLAC"}}
	if err := d.readMetadata(at + 4); err != nil {
		return nil, err
	}
	b, err := file.Peek(d.audio, maxHeader)
	if err != nil {
		return nil, err
	}
	d.first, _ = parseHeader(b)
	if d.info.Frames == 0 {
		err = d.measure()
	} else if d.info.Frames > (file.Size-d.audio)*int64(d.maxBlock) {
		err = fmt.Errorf("the FLAC file is cut short: it claims %d frames, and ends at byte %d", d.info.Frames, file.Size)
	}
	return d, err
}

func (d *Decoder) readMetadata(at int64) error {
	var mask pcm.Speakers
	for last := false; !last; {
		b, err := d.file.Peek(at, 4)
		if err != nil {
			return err
		} else if len(b) < 4 || int64(binary.BigEndian.Uint32(b)&0xFFFFFF) > d.file.Size-at-4 {
			return fmt.Errorf("the FLAC file is cut short, in the metadata block at byte %d", at)
		}
		kind, size := b[0]&0x7F, int(binary.BigEndian.Uint32(b)&0xFFFFFF)
		last = b[0]>>7 == 1
		switch {
		case d.depth == 0 && (kind != 0 || size < 34):
			return fmt.Errorf("the FLAC file is damaged: the block at byte %d is not its STREAMINFO", at)
		case d.depth == 0:
			if b, err = d.file.Peek(at+4, 34); err == nil {
				err = d.parseStreamInfo(b)
			}
		case kind == 4:
			// Through another window, so that a picture among them is not kept.
			b, err = d.file.Window().Peek(at+4, size)
			d.info.LoopStart, d.info.LoopEnd, mask = pcm.ParseComments(b)
		}
		if err != nil {
			return err
		}
		at += 4 + int64(size)
	}
	d.audio, d.info.Speakers = at, pcm.Layout(mask, d.info.Channels)
	return nil
}

func (d *Decoder) parseStreamInfo(b []byte) error {
	packed := binary.BigEndian.Uint64(b[10:])
	d.info.Rate, d.info.Channels, d.info.Frames = int(packed>>44), int(packed>>41&7)+1, int64(packed&(1<<36-1))
	d.depth, d.maxBlock = int(packed>>36&31)+1, max(int(binary.BigEndian.Uint16(b[2:])), 16)
	if d.depth < minDepth || d.depth > maxDepth {
		return fmt.Errorf("the FLAC file has samples of %d bits; the limit is %d to %d", d.depth, minDepth, maxDepth)
	}
	return d.info.Check()
}

// measure finds the length that an encoder writing to a pipe has left out.
func (d *Decoder) measure() error {
	_, err := d.Locate(1 << 62)
	for err == nil {
		_, err = d.Next()
	}
	if d.info.Frames = d.next.frame; errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// maxFrame bounds a frame's bytes, at twice those of its plain samples.
func (d *Decoder) maxFrame(frames int) int {
	return 1024 + d.info.Channels*(frames*(d.depth+1)/4+128)
}

// headerIn returns the header that begins b, and where its samples are in the
// sound, if it is one of this stream's.
func (d *Decoder) headerIn(b []byte) (h header, frame int64, ok bool) {
	h, ok = parseHeader(b)
	if frame = h.number - d.first.number; h.fixed {
		frame *= int64(d.first.frames)
	}
	return h, frame, ok && frame >= 0 && h.fixed == d.first.fixed && h.channels == d.info.Channels &&
		(h.depth == 0 || h.depth == d.depth)
}

// Info implements pcm.Decoder.
func (d *Decoder) Info() pcm.Info { return d.info }

// Locate implements pcm.Decoder. It bisects, which is as quick as a seek table
// is, and needs none.
func (d *Decoder) Locate(frame int64) (int64, error) {
	d.next, d.misses = place{at: d.audio}, 0
	for lo, hi := d.audio+1, d.file.Size; lo < hi && frame-d.next.frame >= int64(d.first.frames); {
		middle := lo + (hi-lo)/2
		p, err := d.find(middle, hi)
		if err != nil {
			return 0, err
		} else if p.at < hi && p.frame <= frame {
			d.next, lo = p, p.at+1
		} else {
			hi = middle
		}
	}
	return d.next.frame, nil
}

// find returns the first frame that begins from at to just before end, or a
// place at the end. Samples may look like a header, so it takes only a frame
// with the right checksum that the next one, or the file's end, follows.
func (d *Decoder) find(at, end int64) (place, error) {
	for ; d.misses < maxMisses; at++ {
		var err error
		if at, err = d.file.Find(0xFF, at, end); err != nil || at >= end {
			return place{at: end}, err
		}
		b, err := d.file.Peek(at, maxHeader)
		if err != nil {
			return place{}, err
		}
		h, frame, ok := d.headerIn(b)
		if !ok {
			continue
		}
		if b, err = d.file.Peek(at, d.maxFrame(h.frames)+maxHeader); err != nil {
			return place{}, err
		}
		var crc uint16
		for i, v := range b {
			if crc = crc16(crc, v); crc != 0 {
				continue
			}
			if _, next, ok := d.headerIn(b[i+1:]); ok && next == frame+int64(h.frames) || at+int64(i+1) == d.file.Size {
				return place{at, frame}, nil
			}
		}
		d.misses++
	}
	return place{at: end}, nil
}
