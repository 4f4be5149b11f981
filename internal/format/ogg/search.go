package ogg

import (
	"fmt"
	"math"
	"slices"
)

// maxMisses bounds the checksums that one search spends on false pages.
const maxMisses = 64

// findPage returns the first intact page of any stream that begins from at to
// just before end.
func (r *Reader) findPage(at, end int64) (p page, found bool, err error) {
	for ; ; at++ {
		if at, err = r.file.Find(capture[0], at, end); err != nil || at >= end {
			return p, false, err
		}
		var f flaw
		if p, f, err = r.parsePage(at); err != nil || f == intact {
			return p, err == nil, err
		} else if f != noCapture {
			if r.misses++; r.misses > maxMisses {
				return p, false, f.at(at)
			}
		}
	}
}

// bisect returns the last page of the stream, of those that begin from lo to
// just before hi, that ends a packet at or before a granule position.
func (r *Reader) bisect(lo, hi, granule int64) (best page, found bool, err error) {
	for lo < hi {
		middle := lo + (hi-lo)/2
		p, ok, err := r.findPage(middle, hi)
		for ok && (p.serial != r.serial || p.granule < 0 || !p.endsPacket()) {
			p, ok, err = r.findPage(p.end, hi)
		}
		switch {
		case err != nil:
			return best, false, err
		case ok && p.granule <= granule:
			best, found, lo = p, true, p.end
		default:
			hi = middle
		}
	}
	return best, found, nil
}

// End returns the stream's last granule position. It refuses a file that is
// cut short, or chained. The reader must then be restored to a mark.
func (r *Reader) End(from Mark) (int64, error) {
	r.misses = 0
	var final page // of any stream
	ours, err := r.pageAt(from.at)
	if err != nil {
		return 0, err
	}
	granule := max(ours.granule, 0)
	// Samples of the file show a chain, even one whose links share a serial
	// number. Its tail is read in full.
	for at, stride := ours.at, r.file.Size/16; ; {
		p, found, err := r.findPage(at, r.file.Size)
		if err != nil {
			return 0, err
		} else if !found {
			break
		}
		if p.at > from.at && p.flags&first != 0 || !slices.Contains(r.serials, p.serial) ||
			p.serial == r.serial && p.at > ours.at && (ours.flags&last != 0 || p.sequence <= ours.sequence) {
			return 0, chained(p.at)
		}
		if final = p; p.serial == r.serial {
			if ours = p; p.granule >= 0 {
				granule = p.granule
			}
		}
		at = max(p.end, min(p.at+stride, r.file.Size-2*maxPage))
	}
	if ours.flags&last != 0 && ours.granule >= 0 {
		return granule, nil
	}
	if ours.flags&last == 0 && final.flags&last == 0 && final.end < r.file.Size {
		if _, err := r.pageAt(final.end); err != nil {
			return 0, err
		}
	}
	p, _, err := r.bisect(from.at, r.file.Size, math.MaxInt64)
	return p.granule, err
}

// SeekGranule returns the last packet that has a granule position at or before
// the one given, and goes on from there. It looks only at the pages after a
// mark's. Unless it finds one, the reader must then be restored.
func (r *Reader) SeekGranule(from Mark, granule int64) (packet Packet, found bool, err error) {
	r.misses = 0
	p, found, err := r.bisect(from.at+1, r.file.Size, granule)
	if !found {
		return packet, false, err
	}
	start := Mark{at: p.at}
	if r.page, err = r.pageAt(p.at); err == nil && p.flags&continued != 0 {
		if r.page.take(); !r.page.endsPacket() {
			// The packet begins where the one before it ends.
			var before page
			if before, found, err = r.bisect(from.at+1, p.at, math.MaxInt64); found {
				start.at = before.at
			} else {
				start = from
			}
		}
	}
	if err == nil {
		err = r.Restore(start)
	}
	if start != from && r.page.flags&continued != 0 {
		r.page.take()
	}
	for err == nil && packet.Page <= p.at {
		if packet, err = r.Next(); packet.Page == p.at && packet.Granule >= 0 {
			return packet, true, nil
		}
	}
	if err == nil {
		err = fmt.Errorf("the Ogg file is damaged: the page at byte %d goes on with no packet", p.at)
	}
	return packet, false, err
}
