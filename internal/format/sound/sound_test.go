package sound

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/carina-engine/carina/internal/testenv"
)

func load(tb testing.TB, path string) []byte {
	tb.Helper()
	file, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return file
}

func fixture(tb testing.TB, name string) []byte { return load(tb, "testdata/"+name) }

func open(file []byte) (Stream, error) { return Open(bytes.NewReader(file), int64(len(file))) }

func decode(tb testing.TB, file []byte) (Stream, []float32) {
	tb.Helper()
	s, err := open(file)
	if err != nil {
		tb.Fatal(err)
	}
	samples, err := ReadAll(s)
	if err != nil {
		tb.Fatal(err)
	}
	return s, samples
}

// checkSeeks requires of a few places the very samples that reading gave.
func checkSeeks(t *testing.T, s Stream, samples []float32) {
	t.Helper()
	info, random := s.Info(), rand.New(rand.NewPCG(1, 2))
	places := []int64{info.Frames, 0, max(info.Frames-1, 0)}
	for range 6 {
		places = append(places, random.Int64N(info.Frames+1))
	}
	got := make([]float32, 300*info.Channels)
	for _, at := range places {
		if err := s.SeekFrame(at); err != nil {
			t.Fatal(err)
		}
		n, err := s.Read(got)
		want := samples[int(at)*info.Channels:]
		if !slices.Equal(got[:n*info.Channels], want[:min(len(want), len(got))]) || errors.Is(err, io.EOF) != (len(want) == 0) {
			t.Fatalf("after a seek to frame %d, got %d other frames and %v", at, n, err)
		}
	}
	if s.SeekFrame(-1) == nil || s.SeekFrame(info.Frames+1) == nil {
		t.Error("a seek outside the sound succeeded")
	}
}

func TestFixtures(t *testing.T) {
	for name, want := range map[string]Info{
		"stereo.ogg":  {Format: "Ogg Vorbis", Rate: 22050, Channels: 2, Frames: 11025, Speakers: 3, LoopStart: 100, LoopEnd: 2100},
		"stereo.mp3":  {Format: "MP3", Rate: 44100, Channels: 2, Frames: 11025, Speakers: 3},
		"mpeg2.mp3":   {Format: "MP3", Rate: 22050, Channels: 2, Frames: 11025, Speakers: 3},
		"mono.mp3":    {Format: "MP3", Rate: 11025, Channels: 1, Frames: 5513, Speakers: 4},
		"stereo.flac": {Format: "FLAC", Rate: 24000, Channels: 2, Frames: 1200, Speakers: 3, LoopStart: 7, LoopEnd: 1200},
	} {
		t.Run(name, func(t *testing.T) {
			s, samples := decode(t, fixture(t, name))
			if s.Info() != want {
				t.Errorf("got %+v, want %+v", s.Info(), want)
			}
			if !testing.Short() || want.Format != "MP3" {
				checkSeeks(t, s, samples)
			}
		})
	}
}

func TestPublicFiles(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	var expected map[string]struct {
		Rate, Channels int
		Frames         int64
		ChannelRms     []float64
	}
	if err := json.Unmarshal(load(t, testenv.Shared(t, "audio/expected.json")), &expected); err != nil {
		t.Fatal(err)
	}
	for name, want := range expected {
		s, samples := decode(t, load(t, testenv.Shared(t, "audio/"+name)))
		if got := s.Info(); got.Rate != want.Rate || got.Channels != want.Channels || got.Frames != want.Frames {
			t.Fatalf("%s: got %+v, want %+v", name, got, want)
		}
		tolerance := 2e-6
		if s.Info().Format == "MP3" {
			tolerance = 1.0 / 32767 // go-mp3 truncates to 16 bits
		}
		for c, rms := range want.ChannelRms {
			sum := 0.0
			for i := c; i < len(samples); i += want.Channels {
				sum += float64(samples[i]) * float64(samples[i])
			}
			if got := math.Sqrt(sum / float64(want.Frames)); math.Abs(got-rms) > tolerance {
				t.Errorf("%s: channel %d has RMS %.6f, want %.6f", name, c, got, rms)
			}
		}
	}
}

func TestTagsChangeNothing(t *testing.T) {
	// The picture holds frames, which are not to be played.
	id3 := slices.Concat([]byte("ID3\x03\x00\x00\x00\x00\x10\x00"), fixture(t, "stereo.mp3")[:2048])
	v1 := append([]byte("TAG"), make([]byte, 125)...)
	ape := append([]byte("APETAGEX\xD0\x07\x00\x00\x20"), make([]byte, 19)...)
	for _, name := range []string{"mono.mp3", "stereo.flac", "stereo.ogg"} {
		file := fixture(t, name)
		_, want := decode(t, file)
		if _, got := decode(t, slices.Concat(id3, id3, file, ape, v1)); !slices.Equal(got, want) {
			t.Errorf("%s differs with tags", name)
		}
	}
}

func TestLongMP3SeeksExactly(t *testing.T) {
	// Enough frames to thin out the index twice. Each copy's first is silent.
	file := fixture(t, "mono.mp3")
	const copies, tail = 2000, 3000
	var ends [2][tail]float32
	for i, n := range []int{2, copies} {
		s, err := open(bytes.Repeat(file, n))
		if err == nil {
			err = s.SeekFrame(s.Info().Frames - tail)
		}
		if err == nil {
			_, err = s.Read(ends[i][:])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if ends[0] != ends[1] || slices.Max(ends[0][:]) < 0.1 {
		t.Error("the ends differ, or are silent")
	}
}

func TestFLACWithBlocksOfManySizes(t *testing.T) {
	// Mono of 10 bits, which frames cannot name, and of unknown length.
	file := append([]byte("fLaC\x80\x00\x00\x22\x00\x10\x01\x00\x00\x00\x00\x00\x00\x00\x01\xF4\x00\x90"), make([]byte, 20)...)
	var want []float32
	for i := range 60 {
		size, level := 16+i*37%200, i*17-512
		frame := append(utf8.AppendRune([]byte{0xFF, 0xF9, 0x60, 0}, rune(len(want))), byte(size-1))
		frame = append(frame, byte(crc(frame, 0x0700)>>8), 0, byte(level>>2), byte(level<<6)) // a constant
		file = append(file, binary.BigEndian.AppendUint16(frame, crc(frame, 0x8005))...)
		want = append(want, slices.Repeat([]float32{float32(level) / 512}, size)...)
	}
	compare(t, file, want, 0)
}

// pagesOf splits a file whose packets do not hold the capture pattern.
func pagesOf(file []byte) (pages [][]byte) {
	for _, rest := range bytes.Split(file, []byte("OggS"))[1:] {
		pages = append(pages, append([]byte("OggS"), rest...))
	}
	return pages
}

func TestVorbisStartIsTrimmed(t *testing.T) {
	const cut = 20
	_, whole := decode(t, craftVorbis(0))
	pages := pagesOf(craftVorbis(0))
	for _, page := range pages {
		if granule := int64(binary.LittleEndian.Uint64(page[6:])); granule > 0 {
			binary.LittleEndian.PutUint64(page[6:], uint64(granule-cut))
		}
	}
	compare(t, mendOgg(slices.Concat(pages...)), whole[2*cut:], 0)
}

func TestOtherOggStreamsAreSkipped(t *testing.T) {
	_, want := decode(t, craftVorbis(0))
	var file []byte
	for _, page := range pagesOf(craftVorbis(0)) {
		other := patched(page, 14, "\x09")
		clear(other[27+int(other[26]):])
		file = slices.Concat(file, other, page)
	}
	compare(t, mendOgg(file), want, 0)
}

func patched(file []byte, at int, text string) []byte {
	file = slices.Clone(file)
	copy(file[at:], text)
	return file
}

func TestErrorsGiveTheCause(t *testing.T) {
	ogg, mp3, flac := fixture(t, "stereo.ogg"), fixture(t, "stereo.mp3"), fixture(t, "stereo.flac")
	paged := craftVorbis(0)
	lastPage, book := bytes.LastIndex(paged, []byte("OggS")), bytes.Index(ogg, []byte("BCV"))
	for want, file := range map[string][]byte{
		"is empty":                             nil,
		`at byte 0 it has "<html>"`:            []byte("<html>"),
		"M4A":                                  []byte("\x00\x00\x00\x20ftypM4A "),
		"git lfs pull":                         []byte("version https://git-lfs.github.com/spec/v1\n"),
		"ID3 tag at byte 0 has 10 of 19":       []byte("ID3\x03\x00\x00\x00\x00\x00\x09"),
		"holds Opus":                           fixture(t, "opus.ogg"),
		"Ogg file is cut short, in the page":   ogg[:len(ogg)-9],
		"before its comment header":            ogg[:58],
		"page at byte 58 fails its checksum":   patched(ogg, 200, "xx"),
		"chain of sounds":                      slices.Concat(ogg, ogg),
		"33 channels":                          mendOgg(patched(ogg, 39, "\x21")),
		"16777215 entries; the limit":          mendOgg(patched(ogg, book+5, "\xFF\xFF\xFF")),
		"bytes cannot hold":                    mendOgg(patched(paged, lastPage+12, "\x01")),
		"MP3 file is cut short":                mp3[:len(mp3)-9],
		"no frame from byte 313":               patched(mp3, 313, "xx"),
		"from 44100 Hz in 2 channels to 11025": slices.Concat(mp3, fixture(t, "mono.mp3")),
		"layer 2":                              []byte("\xFF\xFD\x90\x00 and so on"),
		"free-format":                          []byte("\xFF\xFB\x00\x00 and so on"),
		"intensity stereo":                     patched(mp3, 316, "\x74"),
		"metadata block at byte 4":             flac[:20],
		"FLAC file is cut short, in the frame": flac[:len(flac)-9],
		"it fails its checksum":                patched(flac, len(flac)-2, "xx"),
		"samples of 32 bits":                   patched(flac, 20, "\x03\xF0"),
		"ends after 1200 of its 1201 frames":   patched(flac, 25, "\xB1"),
	} {
		s, err := open(file)
		if err == nil {
			_, err = ReadAll(s)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

// A sparseFile is zeros after its start.
type sparseFile string

func (f sparseFile) ReadAt(p []byte, at int64) (int, error) {
	clear(p)
	copy(p, f[min(at, int64(len(f))):])
	return len(p), nil
}

const wavHeader = "RIFF\x00\x00\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x40\x1F\x00\x00\x40\x1F\x00\x00\x01\x00\x08\x00data"

func TestLimits(t *testing.T) {
	file := sparseFile(wavHeader + "\xFF\xFF\xFF\xFF")
	if _, err := Open(file, MaxBytes+1); err == nil || !strings.Contains(err.Error(), "1 GiB") {
		t.Errorf("got %v, want the limit named", err)
	}
	s, err := Open(file, 44+MaxBytes/4+1)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := ReadAll(s); err == nil || !strings.Contains(err.Error(), "1 GiB") {
		t.Errorf("got %v, want the limit named", err)
	}
}

func TestVorbisAndWAVAllocateNothing(t *testing.T) {
	wav := append(binary.LittleEndian.AppendUint32([]byte(wavHeader), 20000), make([]byte, 20000)...)
	for _, file := range [][]byte{fixture(t, "stereo.ogg"), craftVorbis(1), wav} {
		s, samples := decode(t, file)
		if n := testing.AllocsPerRun(2, func() {
			err := s.SeekFrame(s.Info().Frames / 3)
			if _, e := s.Read(samples); e != nil || err != nil {
				t.Fatal(e, err)
			}
		}); n > 0 {
			t.Errorf("%s: %g allocations", s.Info().Format, n)
		}
	}
}

func BenchmarkDecode(b *testing.B) {
	for _, name := range []string{"stereo.ogg", "stereo.mp3", "stereo.flac"} {
		b.Run(name, func(b *testing.B) {
			s, samples := decode(b, fixture(b, name))
			b.ReportAllocs()
			for b.Loop() {
				err := s.SeekFrame(0)
				if _, e := s.Read(samples); e != nil || err != nil {
					b.Fatal(e, err)
				}
			}
			b.ReportMetric(float64(b.N)*float64(s.Info().Frames)/float64(s.Info().Rate)/b.Elapsed().Seconds(), "x-real-time")
		})
	}
}
