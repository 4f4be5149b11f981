package wav

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/internal/format/sound/pcm"
	"pgregory.net/rapid"
)

func pack(values ...any) string {
	var b []byte
	for _, v := range values {
		var err error
		if b, err = binary.Append(b, binary.LittleEndian, v); err != nil {
			panic(err)
		}
	}
	return string(b)
}

func chunk(id, body string) string {
	return id + pack(uint32(len(body))) + body + "\x00"[:len(body)%2]
}

func riff(chunks ...string) []byte { return []byte(chunk("RIFF", "WAVE"+strings.Join(chunks, ""))) }

func fields(tag, channels, bits uint16) string {
	frame := channels * ((bits + 7) / 8)
	return pack(tag, channels, uint32(8000), 8000*uint32(frame), frame, bits)
}

func plain(tag, channels, bits uint16) string { return chunk("fmt ", fields(tag, channels, bits)) }

func extensible(tag, bits uint16) string {
	return chunk("fmt ", fields(0xFFFE, 1, bits)+pack(uint16(22), bits, uint32(4),
		uint32(tag), uint16(0), uint16(0x10), []byte{0x80, 0, 0, 0xAA, 0, 0x38, 0x9B, 0x71}))
}

// goodFiles all hold the samples -1, 0 and 0.5.
func goodFiles() map[string][]byte {
	u8 := "\x00\x80\xC0"
	s16 := chunk("data", pack([]int16{-32768, 0, 16384}))
	s24 := chunk("data", "\x00\x00\x80\x00\x00\x00\x00\x00\x40")
	f32 := chunk("data", pack([]float32{-1, 0, 0.5}))
	return map[string][]byte{
		"8":                riff(plain(1, 1, 8), chunk("data", u8)),
		"12":               riff(plain(1, 1, 12), s16),
		"16":               riff(plain(1, 1, 16), s16),
		"24":               riff(plain(1, 1, 24), s24),
		"32":               riff(plain(1, 1, 32), chunk("data", pack([]int32{-1 << 31, 0, 1 << 30}))),
		"float":            riff(plain(3, 1, 32), f32),
		"double":           riff(plain(3, 1, 64), chunk("data", pack([]float64{-1, 0, 0.5}))),
		"extensible":       riff(extensible(1, 24), s24),
		"extensible float": riff(extensible(3, 32), f32),
		"odd chunks":       riff(chunk("JUNK", "x"), plain(1, 1, 16), chunk("LIST", "abc"), s16),
		"data first":       riff(chunk("data", u8), plain(1, 1, 8)),
		"no last padding":  []byte("RIFF\x00\x00\x00\x00WAVE" + plain(1, 1, 8) + "data\x03\x00\x00\x00" + u8),
		"piped":            riff(plain(1, 1, 16), "data\xFF\xFF\xFF\xFF"+s16[8:]),
		"piped with 0":     riff(plain(1, 1, 16), "data\x00\x00\x00\x00"+s16[8:]),
		"no padding":       riff(chunk("LIST", "abc")[:11], plain(1, 1, 16), s16),
		"RF64":             []byte("RF64\xFF\xFF\xFF\xFFWAVE" + chunk("ds64", pack([]uint64{0, 6, 3}, uint32(0))) + plain(1, 1, 16) + "data\xFF\xFF\xFF\xFF" + s16[8:] + chunk("LIST", "")),
		"part of a frame":  riff(plain(1, 3, 8), chunk("data", u8+"x")),
		"trailing rubbish": riff(plain(1, 1, 16), s16, "TAGsome title"),
	}
}

func TestEncodings(t *testing.T) {
	for name, file := range goodFiles() {
		s, err := Decode(file)
		if err != nil || s.Rate != 8000 || !slices.Equal(s.Samples, []float32{-1, 0, 0.5}) {
			t.Errorf("%s: got %+v, %v", name, s, err)
		}
	}
}

func TestErrorsGiveTheCause(t *testing.T) {
	data := chunk("data", "abcd")
	for want, file := range map[string][]byte{
		"not a WAV":       []byte("OggS and so on"),
		"no format":       riff(data),
		"no data":         riff(plain(1, 1, 8)),
		"2 of 4 bytes":    riff(plain(1, 1, 8), data[:10]),
		"needs 16":        riff(chunk("fmt ", "ab"), data),
		"needs 40":        riff(plain(0xFFFE, 1, 8), data),
		"sub-format":      bytes.Replace(riff(extensible(1, 8), data), []byte{0xAA}, []byte{0}, 1),
		"encoding 0x0011": riff(plain(0x11, 1, 4), data),
		"0 channels":      riff(plain(1, 0, 8), data),
		"0 Hz":            bytes.Replace(riff(plain(1, 1, 8), data), []byte(pack(uint32(8000))), make([]byte, 4), 1),
		"floats of 16":    riff(plain(3, 1, 16), data),
		"samples of 0":    riff(plain(1, 1, 0), data),
		"3 bytes a frame": riff(chunk("fmt ", fields(1, 1, 24)[:14]+pack(uint16(8))), data),
		"byte 48 is NaN":  riff(plain(3, 1, 32), chunk("data", pack([]float32{0, float32(math.NaN())}))),
	} {
		if _, err := Decode(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestSpeakersAndLoop(t *testing.T) {
	sampler := chunk("smpl", pack([7]uint32{}, uint32(1), uint32(0), []uint32{9, 0, 1, 2, 0, 0}))
	lfe := strings.Replace(extensible(1, 8), pack(uint16(8), uint32(4)), pack(uint16(8), uint32(8)), 1)
	file := riff(lfe, chunk("data", "abcde"), sampler)
	d, err := Open(pcm.NewFile(bytes.NewReader(file), int64(len(file))))
	want := pcm.Info{Format: "WAV", Rate: 8000, Channels: 1, Frames: 5, Speakers: pcm.LowFrequency, LoopStart: 1, LoopEnd: 3}
	if err != nil || d.Info() != want {
		t.Fatalf("got %+v, %v; want %+v", d, err, want)
	}
}

func TestWriterNamesSurroundSpeakers(t *testing.T) {
	var file memoryFile
	w, err := NewWriter(&file, 8000, 6)
	if err == nil {
		err = w.Write([]float32{0, 0, 0, 0, 0, 0.5})
	}
	header := chunk("fmt ", fields(0xFFFE, 6, 16)+pack(uint16(22), uint16(16), uint32(0x3F), uint16(1))+guidTail)
	if want := riff(header, chunk("data", pack([6]int16{5: 16384}))); err != nil || !bytes.Equal(file.data, want) {
		t.Fatalf("got %x, %v; want %x", file.data, err, want)
	}
}

type memoryFile struct{ data []byte }

func (f *memoryFile) WriteAt(p []byte, at int64) (int, error) {
	f.data = append(f.data, make([]byte, max(0, int(at)+len(p)-len(f.data)))...)
	return copy(f.data[at:], p), nil
}

func TestWriterLeavesAWholeFileAfterEachWrite(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var file memoryFile
		w, err := NewWriter(&file, 8000, 2)
		if err != nil {
			t.Fatal(err)
		}
		var levels []int16
		for _, frame := range rapid.SliceOf(rapid.SliceOfN(rapid.IntRange(-40000, 40000), 2, 2)).Draw(t, "frames") {
			if err := w.Write([]float32{float32(frame[0]) / 32768, float32(frame[1]) / 32768}); err != nil {
				t.Fatal(err)
			}
			for _, v := range frame {
				levels = append(levels, int16(min(max(v, -32768), 32767)))
			}
			if want := riff(plain(1, 2, 16), chunk("data", pack(levels))); !bytes.Equal(file.data, want) {
				t.Fatalf("got %x, want %x", file.data, want)
			}
		}
	})
}

func FuzzDecode(f *testing.F) {
	for _, file := range goodFiles() {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		s, err := Decode(file)
		if err != nil {
			return
		}
		if s.Rate < 1 || len(s.Samples) != s.Frames()*s.Channels || len(s.Samples) > len(file) {
			t.Fatalf("%d samples in %d channels at %d Hz from %d bytes", len(s.Samples), s.Channels, s.Rate, len(file))
		}
		for _, v := range s.Samples {
			if !(v >= -pcm.MaxLevel && v <= pcm.MaxLevel) {
				t.Fatalf("a sample is %g", v)
			}
		}
	})
}
