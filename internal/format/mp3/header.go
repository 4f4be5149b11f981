package mp3

import (
	"encoding/binary"
)

// A header is the first four bytes of a frame.
type header uint32

// Fields of a header.
const (
	syncBits     = 0x7FF << 21
	versionBits  = 3 << 19
	layerBits    = 3 << 17
	noCRCBit     = 1 << 16
	bitrateBits  = 15 << 12
	rateBits     = 3 << 10
	paddingBit   = 1 << 9
	modeBits     = 3 << 6
	midSideBit   = 1 << 5
	intensityBit = 1 << 4
	emphasisBits = 3

	mpeg1, mpeg2, mpeg25 = 3 << 19, 2 << 19, 0
	layer3               = 1 << 17
	jointStereo, mono    = 1 << 6, 3 << 6
)

const (
	granuleFrames = 576
	maxFrameBytes = 1441
)

func headerOf(b []byte) header {
	if len(b) < 4 {
		return 0
	}
	return header(binary.BigEndian.Uint32(b))
}

// plausible reports whether this may be a header, of any layer or bitrate.
func (h header) plausible() bool {
	return h&syncBits == syncBits && h&versionBits != 1<<19 && h&layerBits != 0 &&
		h&bitrateBits != bitrateBits && h&rateBits != rateBits
}

func (h header) valid() bool { return h.plausible() && h&layerBits == layer3 && h&bitrateBits != 0 }

// matches reports whether this is a valid header of the same sound as another.
func (h header) matches(other header) bool {
	return h.valid() && (h^other)&(versionBits|rateBits) == 0 && h.channels() == other.channels()
}

// by picks between what MPEG-1 has and what the versions for low rates have.
func (h header) by(high, low int) int {
	if h&versionBits == mpeg1 {
		return high
	}
	return low
}

func (h header) granules() int { return h.by(2, 1) }

func (h header) frames() int { return h.granules() * granuleFrames }

func (h header) channels() int {
	if h&modeBits == mono {
		return 1
	}
	return 2
}

func (h header) joint(bit header) bool { return h&modeBits == jointStereo && h&bit != 0 }

func (h header) rate() int {
	return [4]int{44100, 48000, 32000}[h>>10&3] / [4]int{4, 4, 2, 1}[h>>19&3]
}

// kilobits has the bitrates of MPEG-2 and 2.5, and those of MPEG-1.
var kilobits = [2][16]int{
	{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
	{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},
}

// size returns the bytes of the whole frame.
func (h header) size() int {
	return h.frames()/8*1000*kilobits[h.by(1, 0)][h>>12&15]/h.rate() + int(h>>9&1)
}

// sideAt returns where the side information begins.
func (h header) sideAt() int {
	if h&noCRCBit == 0 {
		return 6
	}
	return 4
}

func (h header) sideSize() int {
	if h.channels() == 1 {
		return h.by(17, 9)
	}
	return h.by(32, 17)
}

// payloadAt returns where the bytes for the bit reservoir begin.
func (h header) payloadAt() int { return h.sideAt() + h.sideSize() }

func (h header) payloadSize() int { return h.size() - h.payloadAt() }

// decoderDelay is by how many frames the filter banks make the sound late.
const decoderDelay = 529

// A summary is what an encoder says of the file in a first, silent frame.
type summary struct {
	present        bool
	count, bytes   int64 // 0 if not given; count leaves this frame out
	gapless        bool
	delay, padding int64 // frames that the encoder added at each end
}

func parseSummary(h header, frame []byte) (s summary) {
	be := binary.BigEndian
	if len(frame) >= 54 && string(frame[36:40]) == "VBRI" {
		return summary{present: true}
	}
	// LAME puts it at the same place whether or not there is a CRC.
	for _, at := range [...]int{4 + h.sideSize(), h.payloadAt()} {
		b := frame[at:]
		if len(b) < 8 || string(b[:4]) != "Xing" && string(b[:4]) != "Info" {
			continue
		}
		flags := b[7]
		b = b[8:]
		var numbers [4]int64
		for i, size := range [...]int{4, 4, 100, 4} {
			if flags>>i&1 == 1 && len(b) >= size {
				numbers[i], b = int64(be.Uint32(b)), b[size:]
			}
		}
		s = summary{present: true, count: numbers[0], bytes: numbers[1]}
		if len(b) >= 24 && b[0] != 0 { // the encoder's name
			both := int64(be.Uint32(b[20:]))
			s.gapless, s.delay, s.padding = true, both>>12&0xFFF, both&0xFFF
		}
		break
	}
	return s
}
