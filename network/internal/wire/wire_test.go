package wire

import (
	"bytes"
	"math"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
)

type mood uint8

func (mood) Names() []string { return []string{"calm", "angry"} }

type (
	login struct {
		Name string `net:"max=3"`
		Pin  int16  `net:"secret" min:"1000" max:"9999"`
		Word string `net:"secret"`
	}
	plain struct {
		On    bool
		Small int8
		Big   uint64
		Text  string
		Bytes []byte
		Rows  [][2]int32
	}
	rich struct {
		plain
		At     geom.Vec2
		Share  float32 `min:"0" max:"0.1"`
		Mood   mood
		Logins []login `net:"max=2"`
		Local  func()  `net:"-"`
	}
)

func codecOf[T any](t testing.TB) *Codec {
	c, err := For(reflect.TypeFor[T]())
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestTheBytesAreThoseOfTheFormat(t *testing.T) {
	value := rich{
		plain: plain{On: true, Small: -3, Big: 300, Text: "é", Bytes: []byte{200}, Rows: [][2]int32{{1, -1}}},
		At:    geom.Vec2{X: 1, Y: -2}, Share: 0.1, Mood: 1, Logins: []login{{"小明明", 1234, "pw"}},
	}
	head := "\x00\x00\x80\x3f\x00\x00\x00\xc0" + "\xac\x02" + "\x01\xc8" + "\x01\x09小明明" // at, big, bytes, logins
	tail := "\x01" + "\x01" + "\x01\x02\x01" + "\xcd\xcc\xcc\x3d" + "\x05" + "\x02é"     // mood, on, rows, share, small, text
	c := codecOf[rich](t)
	data, err := c.Append(nil, reflect.ValueOf(value), nil)
	if want := head + "\xa4\x13\x02pw" + tail; err != nil || string(data) != want {
		t.Fatalf("got %q, %v; want %q", data, err, want)
	}
	var back rich
	if err := c.Decode(data, reflect.ValueOf(&back).Elem(), nil); err != nil || !reflect.DeepEqual(back, value) {
		t.Errorf("decoded %+v, %v", back, err)
	}
	if clean, err := c.Redact(data); err != nil || string(clean) != head+"\xd0\x0f\x00"+tail {
		t.Errorf("redacted to %q, %v", clean, err)
	}
	for n := range data {
		if c.Decode(data[:n], reflect.ValueOf(&back).Elem(), nil) == nil {
			t.Errorf("the first %d bytes decode", n)
		}
	}
}

func TestValuesComeBack(t *testing.T) {
	c := codecOf[plain](t)
	rapid.Check(t, func(t *rapid.T) {
		value, back := rapid.Make[plain]().Draw(t, "value"), plain{Bytes: []byte{1}}
		data, err := c.Append(nil, reflect.ValueOf(value), nil)
		if err == nil {
			err = c.Decode(data, reflect.ValueOf(&back).Elem(), nil)
		}
		// An empty list comes back as nil.
		value.Bytes, value.Rows = append([]byte(nil), value.Bytes...), append([][2]int32(nil), value.Rows...)
		if err != nil || !reflect.DeepEqual(value, back) {
			t.Fatalf("%+v came back as %+v, %v", value, back, err)
		}
	})
}

func refuses[T any](t *testing.T, data, want string) {
	t.Helper()
	if err := codecOf[T](t).Decode([]byte(data), reflect.ValueOf(new(T)).Elem(), nil); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%q as %T: got %v, want %q", data, *new(T), err, want)
	}
}

func TestWhatIsOutOfBoundsIsRefused(t *testing.T) {
	refuses[bool](t, "\x02", "neither true nor false")
	refuses[int8](t, "\x80\x02", "does not fit")
	refuses[uint16](t, "\x80\x80\x04", "does not fit")
	refuses[uint32](t, "\x80\x00", "malformed")
	refuses[float32](t, "\x00\x00\xc0\x7f", "NaN is not a finite")
	refuses[float64](t, "\x00\x00\x00\x00\x00\x00\xf0\x7f", "Inf is not a finite")
	refuses[mood](t, "\x02", "not from 0 to 1")
	refuses[[]float64](t, "\xe8\x07", "ends early")
	refuses[[]bool](t, "\xff\xff\xff\xff\x0f", "more than the 1024")
	refuses[login](t, "\x04abcd\xa4\x13\x00", "name: the text has more than the 3")
	refuses[login](t, "\x00\x02\x00", "pin: the value is out of its bounds")
	for _, value := range []rich{{Share: 0.2}, {At: geom.Vec2{X: float32(math.NaN())}}, {Logins: make([]login, 3)}, {plain: plain{Text: "\xff"}}} {
		if _, err := codecOf[rich](t).Append(nil, reflect.ValueOf(value), nil); err == nil {
			t.Errorf("%+v was encoded", value)
		}
	}
}

// noEntities knows of none.
type noEntities struct{}

func (noEntities) IDOf(ecs.Entity) uint64     { return 0 }
func (noEntities) EntityOf(uint64) ecs.Entity { return ecs.Entity{} }

func TestUntypedValuesComeBackWithinTheirBounds(t *testing.T) {
	data, err := AppendAny(nil, []any{nil, true, 1.5, "x", map[string]any{"b": false, "a": geom.Vec2{X: 1}}}, noEntities{})
	r := Reader{Data: data}
	want := []any{nil, true, 1.5, "x", map[string]any{"b": false, "a": []any{1.0, 0.0}}}
	if got := r.Any(noEntities{}); err != nil || r.End() != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v, %v", got, err, r.Err)
	}
	for _, data := range []string{strings.Repeat("\x06\x01", 18) + "\x00", "\x06\x88\x27" + strings.Repeat("\x00", 5000), "\x07\x02\x01a\x00\x01a\x00", "\x08"} {
		r := Reader{Data: []byte(data)}
		if r.Any(noEntities{}); r.End() == nil {
			t.Errorf("%.20q was read", data)
		}
	}
}

// FuzzDecode checks that whatever decodes has just that encoding, and still decodes
// without its secrets.
func FuzzDecode(f *testing.F) {
	c := codecOf[rich](f)
	for _, seed := range []rich{{}, {plain: plain{Text: "é", Rows: [][2]int32{{1, 2}}}, Logins: []login{{"a", 1000, "b"}}}} {
		data, _ := c.Append(nil, reflect.ValueOf(seed), nil)
		f.Add(data)
	}
	f.Add([]byte("\x06\x02\x04\x01a\x07\x01\x01k\x02"))
	f.Fuzz(func(t *testing.T, data []byte) {
		r := Reader{Data: data}
		if value := r.Any(noEntities{}); r.End() == nil {
			if _, err := AppendAny(nil, value, noEntities{}); err != nil {
				t.Fatalf("%v was read, but cannot be written: %v", value, err)
			}
		}
		v := reflect.ValueOf(&rich{}).Elem()
		clean, refused := c.Redact(data)
		if err := c.Decode(data, v, nil); (err == nil) != (refused == nil) {
			t.Fatalf("decoding gives %v, and redacting %v", err, refused)
		} else if err != nil {
			return
		}
		if again, err := c.Append(nil, v, nil); err != nil || !bytes.Equal(again, data) {
			t.Fatalf("it encodes as %q, %v", again, err)
		}
		if err := c.Decode(clean, v, nil); err != nil {
			t.Fatalf("without its secrets: %v", err)
		}
	})
}
