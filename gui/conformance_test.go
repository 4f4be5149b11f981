package gui

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/testenv"
	"github.com/carina-engine/carina/render"
)

// realCase is a layout for which CEGUI itself has given the rectangles.
type realCase struct {
	Set, Layout, DefaultFont string
	Load, Expected           []string
}

func readJSON(t *testing.T, file string, into any) {
	t.Helper()
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestRealLayoutsLieWhereCEGUIPutsThem(t *testing.T) {
	dir := testenv.Shared(t, "cegui")
	var cases []realCase
	readJSON(t, filepath.Join(dir, "cases.json"), &cases)
	folders := map[string]string{".scheme": "schemes", ".imageset": "imagesets", ".font": "fonts"}
	kits, windows := map[string]*kit{}, 0
	for _, c := range cases {
		skin := fmt.Sprint(c.Set, c.Load)
		k := kits[skin]
		if k == nil {
			k = newKit(t, nil)
			k.check(k.Assets.AssignDir("real", filepath.Join(dir, c.Set)))
			for _, file := range c.Load {
				k.check(k.LoadSkin(asset.ID("real:" + folders[path.Ext(file)] + "/" + file)))
			}
			kits[skin] = k
		}
		k.check(k.SetDefaultFont(c.DefaultFont))
		for _, file := range c.Expected {
			var want struct {
				Display [2]int
				Windows map[string][4]float32
				Hidden  []string
			}
			readJSON(t, filepath.Join(dir, c.Set, file), &want)
			k.check(k.render.SetDisplayMode(render.DisplayMode{Width: want.Display[0], Height: want.Display[1]}))
			root, err := k.Load(asset.ID("real:layouts/" + c.Layout))
			k.check(err)
			got := declared(root)
			if len(got) != len(want.Windows) {
				t.Errorf("%s/%s: %d windows, want %d", c.Set, file, len(got), len(want.Windows))
			}
			for name, r := range want.Windows {
				w, found := got[name]
				at := [4]float32{w.Rect.X, w.Rect.Y, w.Rect.Width, w.Rect.Height}
				near := slices.EqualFunc(at[:], r[:], func(a, b float32) bool { return math.Abs(float64(a-b)) <= 1 })
				if !found || !near || w.Showing == slices.Contains(want.Hidden, name) {
					t.Errorf("%s/%s: %s is at %v (found %v, showing %v), want %v", c.Set, file, name, at, found, w.Showing, r)
				}
			}
			windows += len(want.Windows)
			root.Destroy()
		}
	}
	if windows < 1000 {
		t.Errorf("only %d windows were compared", windows)
	}
}

var unnamedWindow = regexp.MustCompile(`__cewin_uid_\d+`)

// declared returns a layout's windows by name, with the unnamed numbered as if it were the first to be loaded.
func declared(root Widget) map[string]Placement {
	windows, first := map[string]Placement{}, -1
	for _, w := range root.Inspect() {
		name := unnamedWindow.ReplaceAllStringFunc(w.Name, func(name string) string {
			n, _ := strconv.Atoi(strings.TrimPrefix(name, "__cewin_uid_"))
			if first < 0 {
				first = n
			}
			return fmt.Sprint("__cewin_uid_", n-first)
		})
		if !w.Part {
			windows[name] = w
		}
	}
	return windows
}
