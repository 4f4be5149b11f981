package tape

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// sample returns a stream with every type of record, and where each step's ends.
func sample() (data []byte, stepEnds []int) {
	w := NewWriter([]byte(`{"tickRate":60}`))
	for i := range 20 {
		stepEnds = append(stepEnds, len(w.Bytes))
		w.Sample("question", i%3, Status(i%3), bytes.Repeat([]byte{byte(i)}, i*10))
		if i%4 == 3 {
			w.Command("console", i, []byte("puts hi"))
		} else {
			w.Tick()
		}
		if i%4 == 1 {
			w.Check(uint64(i), Digests{"a": uint32(i), fmt.Sprint("b", i): 7})
		}
	}
	return append(w.Bytes, w.End(99)...), stepEnds
}

func TestBytesAreAsDocumented(t *testing.T) {
	w := NewWriter([]byte("{}"))
	w.Tick()
	w.Sample("k", 2, Missing, []byte("no"))
	want := []byte("CARINARP\x01\x00")
	summed := bytes.Clone(want)
	for _, record := range []string{"\x03\x01{}", "\x01\x03", "\x02\x02k", "\x06\x05\x00\x02\x02no"} {
		summed = append(summed, record...)
		want = binary.LittleEndian.AppendUint32(append(want, record...), crc32.ChecksumIEEE(summed))
	}
	if !bytes.Equal(w.Bytes, want) {
		t.Errorf("got  %q\nwant %q", w.Bytes, want)
	}
}

func TestTruncationAtEveryByteKeepsWhatCameBefore(t *testing.T) {
	data, stepEnds := sample()
	for n := range len(data) + 1 {
		r, err := Read(data[:n])
		if (err != nil) != (n < stepEnds[0]) {
			t.Fatalf("%d bytes: %v", n, err)
		} else if err != nil {
			continue
		}
		whole := 0
		for _, end := range stepEnds {
			if end <= n {
				whole++
			}
		}
		if got := len(r.Steps); r.Damage != nil || r.Ended != (n == len(data)) || got < whole || got > whole+1 {
			t.Fatalf("%d bytes, with %d whole steps: %d steps, ended %v, damage %v", n, whole, got, r.Ended, r.Damage)
		}
	}
}

func TestNoFlippedBitGoesUnnoticed(t *testing.T) {
	data, _ := sample()
	for i := range len(data) * 8 {
		data[i/8] ^= 1 << (i % 8)
		if r, err := Read(data); err == nil && r.Ended {
			t.Fatalf("bit %d", i)
		}
		data[i/8] ^= 1 << (i % 8)
	}
}

func TestOtherFilesAndRecords(t *testing.T) {
	for data, want := range map[string]string{"PNG": "not a replay", "CARINARP\x02\x00": "version 2", "": "ends within"} {
		if _, err := Read([]byte(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", data, err)
		}
	}
	w := NewWriter(nil)
	w.record([]byte{firstOptional, 1, 2})
	w.Tick()
	w.record([]byte{firstOptional - 1})
	w.Tick()
	if r, _ := Read(w.Bytes); r.Ticks != 1 || !strings.Contains(fmt.Sprint(r.Damage), "unknown type 127") {
		t.Errorf("%d ticks, %v", r.Ticks, r.Damage)
	}
}

func TestAnswersAndDigestsComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w, last := NewWriter(nil), -1
		var answers [][]byte
		var digests []Digests
		for range rapid.IntRange(1, 20).Draw(t, "ticks") {
			w.Tick()
			asked := rapid.SliceOfN(rapid.ByteMax(2), 0, 4).Draw(t, "answers")
			for nth, a := range asked {
				if int(a) != last {
					w.Sample("q", nth, OK, []byte{a})
				}
				last = int(a)
			}
			d := Digests(rapid.MapOf(rapid.SampledFrom([]string{"a", "b", "c"}), rapid.Uint32Range(1, 3)).Draw(t, "digests"))
			w.Check(1, d)
			answers, digests = append(answers, asked), append(digests, d)
		}
		r, _ := Read(w.Bytes)
		for i, asked := range answers {
			for nth, want := range asked {
				if a, ok := r.Answer("q", i+1, nth); !ok || a.Data[0] != want {
					t.Fatalf("tick %d, asking %d: %v", i+1, nth, a)
				}
			}
			got := r.Digests(i + 1)
			if maps.DeleteFunc(got, func(_ string, d uint32) bool { return d == 0 }); !maps.Equal(got, digests[i]) {
				t.Fatalf("tick %d: %v, not %v", i+1, got, digests[i])
			}
		}
	})
}

// FuzzRead also reads its input as records' bodies with good checksums, which
// no mutation would keep.
func FuzzRead(f *testing.F) {
	data, _ := sample()
	f.Add(data)
	f.Add([]byte("\x02k\xff\x03\xff\x05\x00\x00\x00x\xff\x0612345678\x00abcd\xff\x04\x00\x01y\xff\x0712345678"))
	f.Fuzz(func(t *testing.T, data []byte) {
		w := NewWriter(nil)
		for body := range bytes.SplitSeq(data, []byte{0xff}) {
			w.record(bytes.Clone(body))
		}
		for _, stream := range [][]byte{data, w.Bytes} {
			r, err := Read(stream)
			if err != nil {
				continue
			}
			if r.Ticks >= len(r.Steps) || r.Ended && r.Damage != nil {
				t.Fatalf("%+v", r)
			}
			r.Digests(len(r.Steps) - 1)
			for _, name := range r.names {
				r.Answer(name, len(r.Steps)/2, 1)
			}
		}
	})
}
