package nanim

import (
	"encoding/binary"
	"reflect"
	"strings"
	"testing"
)

const sample = `type nanim2
numgroups 1
numkeys 2
group 2 0 2 1 0.5 0 repeat
curve linear 0 1 0 0 0 0
curve quat -1 0 0 0 0 1
key 1 0 0 0
key 3 0 0 0
`

func packed() (data []byte) {
	for _, part := range []any{
		[]byte("2XAN"), []int32{1, 2, 2, 0, 2, 1}, []float32{0.5, 0}, int32(1),
		[]int32{3, 0, 1}, [4]float32{}, []int32{2, -1, 0}, [4]float32{3: 1}, []float32{1, 0, 0, 0, 3, 0, 0, 0},
	} {
		data, _ = binary.Append(data, binary.LittleEndian, part)
	}
	return data
}

func TestBothFormsGiveTheSameKeys(t *testing.T) {
	f, err := Decode([]byte("\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n")))
	other, otherErr := Decode(packed())
	if err != nil || otherErr != nil || !reflect.DeepEqual(f, other) {
		t.Fatalf("got %v, %v and %v, %v", f, err, other, otherErr)
	}
	g := &f.Groups[0]
	for repeat, want := range []float32{3, 1} {
		g.Repeat = int32(repeat)
		if from, to, share := f.Around(g, &g.Curves[0], 0.625); from[0] != 3 || to[0] != want || share != 0.25 {
			t.Errorf("got %v, %v and %v", from, to, share)
		}
	}
}

func TestDamageIsAnError(t *testing.T) {
	for text, want := range map[string]string{
		strings.Replace(sample, "key 3 0", "key x 0", 1): `line 8: expected a number, got "x"`,
		strings.Replace(sample, "0 2 1", "0 3 1", 1):     "not among the file's 2",
		string(packed()[:100]):                           "ends before",
	} {
		if _, err := Decode([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(sample))
	f.Add(packed())
	f.Fuzz(func(_ *testing.T, data []byte) {
		if file, err := Decode(data); err == nil {
			for _, g := range file.Groups {
				for _, c := range g.Curves {
					file.Around(&g, &c, float64(len(data)-130)*7.3)
				}
			}
		}
	})
}
