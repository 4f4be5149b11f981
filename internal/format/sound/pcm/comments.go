package pcm

import (
	"encoding/binary"
	"strconv"
	"strings"
)

// ParseComments takes the loop and the channel mask from a Vorbis comment
// block, which FLAC uses too. The sound does not depend on it, so whatever is
// malformed is passed over.
func ParseComments(b []byte) (loopStart, loopEnd int64, mask Speakers) {
	field := func() []byte {
		if len(b) < 4 || int64(binary.LittleEndian.Uint32(b)) > int64(len(b)-4) {
			b = nil
			return nil
		}
		text := b[4:][:binary.LittleEndian.Uint32(b)]
		b = b[4+len(text):]
		return text
	}
	field()                // the vendor
	b = b[min(4, len(b)):] // the count
	var length int64
	for len(b) > 0 {
		comment := field()
		if len(comment) > 64 {
			continue
		}
		name, value, _ := strings.Cut(strings.ToUpper(string(comment)), "=")
		digits, hex := strings.CutPrefix(strings.TrimSpace(value), "0X")
		base := 10
		if hex {
			base = 16
		}
		n, err := strconv.ParseUint(digits, base, 48)
		if err != nil {
			continue
		}
		switch strings.ReplaceAll(name, "_", "") {
		case "LOOPSTART":
			loopStart = int64(n)
		case "LOOPLENGTH":
			length = int64(n)
		case "LOOPEND":
			loopEnd = int64(n)
		case "WAVEFORMATEXTENSIBLECHANNELMASK":
			mask = Speakers(n)
		}
	}
	switch {
	case length > 0:
		loopEnd = loopStart + length
	case loopStart > 0 && loopEnd == 0:
		loopEnd = 1 << 62 // package sound cuts it to the length
	}
	return loopStart, loopEnd, mask
}
