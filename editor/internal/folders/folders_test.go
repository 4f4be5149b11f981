package folders

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
)

func TestSplitAndInAreInverses(t *testing.T) {
	for file, want := range map[asset.ID][2]string{
		"a.js": {"home:", "a.js"}, "x/y/a.js": {"x/y/", "a.js"}, "art:a.png": {"art:", "a.png"}, "art:x/a.png": {"art:x/", "a.png"},
	} {
		if folder, name := Split(file); [2]string{string(folder), name} != want || In(folder, name) != file {
			t.Errorf("%s splits into %q and %q", file, folder, name)
		}
	}
}

func TestAllReadsALinkedFolderOnce(t *testing.T) {
	dir, a := t.TempDir(), app.New()
	t.Cleanup(func() { _ = a.Close() })
	for _, name := range []string{"a/one.PNG", "a/two.js", "a/.hidden.png", "a/build/three.png", "build/four.png"} {
		name = filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(name), 0o755) != nil || os.WriteFile(name, nil, 0o644) != nil {
			t.Fatal("cannot write", name)
		}
	}
	for _, name := range []string{"a/up", "a/again"} {
		if err := os.Symlink("..", filepath.Join(dir, name)); err != nil {
			t.Skip("there are no links here:", err)
		}
	}
	if a.Assets.AssignDir("home", dir) != nil || a.Assets.AssignDir("inner", filepath.Join(dir, "a")) != nil {
		t.Fatal("cannot assign")
	}
	if got := All(a.Assets, ".png"); !slices.Equal(got, []asset.ID{"a/one.PNG", "a/build/three.png"}) {
		t.Errorf("got %q", got)
	}
}
