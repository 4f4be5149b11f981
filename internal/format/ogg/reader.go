package ogg

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/carina-engine/carina/internal/format/sound/pcm"
)

const (
	maxPacket  = 16 << 20
	maxStreams = 256

	// Padding is the number of zeros that follow a packet's data, within its
	// capacity, so that a reader of bits may load whole words.
	Padding = 16
)

// A Reader reads one logical stream, and passes over the others.
type Reader struct {
	file    *pcm.File
	serial  uint32
	serials []uint32 // of all the streams that begin the file
	page    page     // with what is left of its lacing and body
	packet  []byte
	misses  int // false pages met by the search in progress
}

// A Packet lasts until its reader is next used.
type Packet struct {
	Data    []byte
	Page    int64 // the offset of the page on which it ends
	Granule int64 // that page's if no later packet ends there, or else -1
	Last    bool  // that page ends the stream
}

// Open finds the first stream whose first packet begins with a signature,
// among those whose pages begin at an offset. codec names it in errors.
func Open(file *pcm.File, at int64, codec, signature string) (*Reader, error) {
	r := &Reader{file: file}
	file.Reserve(maxPage)
	found, other := int64(-1), ""
	for at < file.Size {
		p, err := r.pageAt(at)
		if err != nil {
			return nil, err
		} else if p.flags&first == 0 {
			break
		} else if len(r.serials) == maxStreams {
			return nil, fmt.Errorf("the Ogg file has too many streams, at byte %d; the limit is %d", at, maxStreams)
		}
		if found < 0 && bytes.HasPrefix(p.body, []byte(signature)) {
			found, r.serial = at, p.serial
		} else if other == "" {
			other = codecOf(p.body)
		}
		r.serials, at = append(r.serials, p.serial), p.end
	}
	switch {
	case len(r.serials) == 0:
		return nil, fmt.Errorf("the Ogg file lacks its beginning: the page at byte %d starts no stream", at)
	case found < 0 && other != "":
		return nil, fmt.Errorf("the Ogg file holds %s, not %s; convert it to Ogg %[2]s", other, codec)
	case found < 0:
		return nil, fmt.Errorf("the Ogg file holds no %s stream", codec)
	}
	return r, r.Restore(Mark{at: found})
}

func codecOf(packet []byte) string {
	for _, c := range [...][2]string{{"OpusHead", "Opus"}, {"\x7FFLAC", "FLAC"}, {"Speex ", "Speex"}, {"\x80theora", "Theora video"}} {
		if bytes.HasPrefix(packet, []byte(c[0])) {
			return c[1]
		}
	}
	return ""
}

// Reserve gives up the memory of earlier packets, and makes room for later
// ones of up to n bytes.
func (r *Reader) Reserve(n int) { r.packet = make([]byte, 0, n+Padding) }

// Next returns the next packet, or io.EOF.
func (r *Reader) Next() (Packet, error) {
	r.packet = r.packet[:0]
	for p := &r.page; ; {
		if len(p.lacing) == 0 {
			if err := r.nextPage(); err != nil {
				return Packet{}, err
			}
			continue
		}
		data, whole := p.take()
		if len(r.packet)+len(data) > maxPacket {
			return Packet{}, fmt.Errorf("the Ogg file has too large a packet, at byte %d; the limit is 16 MiB", p.at)
		}
		if r.packet = append(r.packet, data...); whole {
			size, granule := len(r.packet), p.granule
			if p.endsPacket() {
				granule = -1
			}
			r.packet = append(r.packet, zeros[:]...)
			return Packet{r.packet[:size], p.at, granule, p.flags&last != 0}, nil
		}
	}
}

var zeros [Padding]byte

// take removes from a page its next packet, or the part of one that it has.
func (p *page) take() (data []byte, whole bool) {
	size := 0
	for len(p.lacing) > 0 && !whole {
		size, whole = size+int(p.lacing[0]), p.lacing[0] < 255
		p.lacing = p.lacing[1:]
	}
	data, p.body = p.body[:size], p.body[size:]
	return data, whole
}

func (p *page) endsPacket() bool {
	return slices.ContainsFunc(p.lacing, func(n byte) bool { return n < 255 })
}

func (r *Reader) nextPage() error {
	for at := r.page.end; at < r.file.Size; {
		p, f, err := r.parsePage(at)
		switch {
		case err != nil:
			return err
		case f == intact && p.flags&first != 0 && (r.page.flags&first == 0 || p.serial == r.serial):
			return chained(at)
		case r.page.flags&last != 0:
			return io.EOF
		case f != intact:
			return f.at(at)
		case p.serial != r.serial:
			at = p.end
			continue
		case p.sequence != r.page.sequence+1:
			return fmt.Errorf("the Ogg file is damaged: page %d at byte %d follows page %d", p.sequence, at, r.page.sequence)
		case len(r.packet) > 0 && p.flags&continued == 0 && len(p.lacing) > 0:
			return fmt.Errorf("the Ogg file is damaged: the page at byte %d does not go on with the packet before it", at)
		}
		if r.page = p; len(r.packet) == 0 && p.flags&continued != 0 {
			r.page.take() // its beginning lies before where reading began
		}
		return nil
	}
	return io.EOF
}

func chained(at int64) error {
	return fmt.Errorf("the Ogg file is a chain of sounds, with another at byte %d; split it, or encode it again as one", at)
}

// A Mark is a place between two packets.
type Mark struct {
	at       int64
	segments int // of that page that are read
}

// Mark returns the place after the packet that Next has just returned.
func (r *Reader) Mark() (Mark, error) {
	b, err := r.file.Peek(r.page.at, headerSize)
	if err != nil {
		return Mark{}, err
	}
	return Mark{r.page.at, int(b[26]) - len(r.page.lacing)}, nil
}

// Restore goes back to a mark.
func (r *Reader) Restore(m Mark) (err error) {
	r.page, err = r.pageAt(m.at)
	for left := max(len(r.page.lacing)-m.segments, 0); len(r.page.lacing) > left; {
		r.page.take()
	}
	return err
}
