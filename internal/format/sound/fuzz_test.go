package sound

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/carina-engine/carina/internal/format/sound/pcm"
)

// exercise reads a little from a few places of any file that opens.
func exercise(t *testing.T, file []byte) {
	s, err := open(file)
	if err != nil {
		return
	}
	info := s.Info()
	if err := info.Check(); err != nil || info.Frames < 0 || info.LoopStart > info.LoopEnd || info.LoopEnd > info.Frames {
		t.Fatalf("opened as %+v", info)
	}
	samples := make([]float32, 2000*info.Channels)
	for _, at := range []int64{0, info.Frames / 2, max(info.Frames-500, 0)} {
		if s.SeekFrame(at) != nil {
			continue
		}
		n, err := s.Read(samples)
		if err == nil && int64(n) != min(2000, info.Frames-at) {
			t.Fatalf("read %d frames at %d of %d", n, at, info.Frames)
		}
		for _, v := range samples[:n*info.Channels] {
			if !(math.Abs(float64(v)) <= pcm.MaxLevel) {
				t.Fatalf("a sample is %g", v)
			}
		}
	}
}

func FuzzWAV(f *testing.F) {
	f.Add([]byte(wavHeader + "\x03\x00\x00\x00abc\x00smpl\x3C\x00\x00\x00" + string(patched(make([]byte, 60), 28, "\x01"))))
	f.Add([]byte("RF64\x00\x00\x00\x00WAVEds64\x10\x00\x00\x00" + string(make([]byte, 16)) + wavHeader[12:] + "\xFF\xFF\xFF\xFFabc"))
	f.Fuzz(exercise)
}

func FuzzVorbis(f *testing.F) {
	f.Add(fixture(f, "stereo.ogg"))
	for seed := range 3 {
		f.Add(craftVorbis(seed)[:4000])
		f.Add(craftVorbis(seed))
	}
	f.Fuzz(func(t *testing.T, file []byte) { exercise(t, mendOgg(slices.Clone(file))) })
}

func FuzzMP3(f *testing.F) {
	for _, name := range []string{"stereo.mp3", "mpeg2.mp3", "mono.mp3"} {
		f.Add(fixture(f, name))
	}
	f.Fuzz(exercise)
}

func FuzzFLAC(f *testing.F) {
	f.Add(fixture(f, "stereo.flac"))
	f.Add(patched(fixture(f, "stereo.flac"), 22, "\x00\x00\x00\x00"))
	f.Fuzz(func(t *testing.T, file []byte) { exercise(t, mendFLAC(slices.Clone(file))) })
}

// mendFLAC puts right both checksums of whatever lies between sync codes.
func mendFLAC(file []byte) []byte {
	sync := []byte{0xFF, 0xF8}
	for _, part := range bytes.Split(file, sync)[1:] {
		if len(part) < 10 {
			continue
		}
		frame := slices.Concat(sync, part)
		header := 5 + [16]int{6: 1, 7: 2}[frame[2]>>4] + [16]int{12: 1, 13: 2, 14: 2}[frame[2]&15]
		frame[header] = byte(crc(frame[:header], 0x0700) >> 8)
		binary.BigEndian.PutUint16(frame[len(frame)-2:], crc(frame[:len(frame)-2], 0x8005))
		copy(part, frame[2:])
	}
	return file
}

func crc(b []byte, polynomial uint16) (sum uint16) {
	for _, v := range b {
		sum ^= uint16(v) << 8
		for range 8 {
			sum = sum<<1 ^ sum>>15*polynomial
		}
	}
	return sum
}
