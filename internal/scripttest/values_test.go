package scripttest

import (
	"image"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func anyValue(depth int) *rapid.Generator[any] {
	kinds := []*rapid.Generator[any]{rapid.SampledFrom([]any{0.0, 1.0, math.Inf(1), "", "1", true, false}).AsAny()}
	if depth > 0 {
		inner := anyValue(depth - 1)
		kinds = append(kinds, rapid.SliceOfN(inner, 0, 2).AsAny(), rapid.MapOfN(rapid.SampledFrom([]string{"a", "b"}), inner, 0, 2).AsAny())
	}
	return rapid.OneOf(kinds...)
}

func TestDifferenceAgreesWithDeepEqual(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := anyValue(2).Draw(t, "a"), anyValue(2).Draw(t, "b")
		if text := (values{}).difference(a, b, 0); (text == "") != reflect.DeepEqual(a, b) {
			t.Errorf("the difference is %q", text)
		}
		if text := (values{}).difference(a, a, 0); text != "" {
			t.Errorf("a value differs from itself: %s", text)
		}
	})
}

func TestPicturesAreHeldToTheirLeeway(t *testing.T) {
	dir, picture := t.TempDir(), image.NewRGBA(image.Rect(0, 0, 10, 10))
	check := func(name string, leeway Leeway, update bool, want string) {
		t.Helper()
		if _, err := CheckPicture(picture, dir, name, leeway, update); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	check("../a", Leeway{}, true, "cannot name")
	check("a", Leeway{}, true, "")
	picture.SetRGBA(1, 1, color.RGBA{B: 51, A: 255})
	picture.SetRGBA(2, 1, color.RGBA{R: 52, A: 255})
	check("a", Leeway{}, false, "2 of 100")
	check("a", Leeway{Tolerance: 0.2}, false, "1 of 100")
	check("a", Leeway{Tolerance: 0.2, Share: 0.01}, false, "")
	picture = image.NewRGBA(image.Rect(0, 0, 10, 5))
	check("a", Leeway{1, 1}, false, "is 10x10, and the picture is 10x5")
	if err := os.WriteFile(filepath.Join(dir, "screenshots", "a.png"), []byte("damaged, and no picture"), 0o600); err != nil {
		t.Fatal(err)
	}
	check("a", Leeway{1, 1}, false, "a.png: png: invalid")
}
