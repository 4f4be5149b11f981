package asset_test

import (
	"errors"
	"io/fs"
	"testing"
)

func TestAFollowedFileRaisesTheGeneration(t *testing.T) {
	d := newDisk(t, "game/other")
	raised := func() bool {
		before := d.Generation()
		d.Refresh()
		return d.Update() == nil && d.Generation() > before
	}
	if _, err := d.Follow("a"); !errors.Is(err, fs.ErrNotExist) || raised() {
		t.Errorf("a missing file gave %v, or counted as changed", err)
	}
	if d.write("game/a", "one"); !raised() {
		t.Error("its coming was missed")
	}
	if data, err := d.Follow("a"); string(data) != "one" || err != nil || raised() {
		t.Errorf("read %q, %v", data, err)
	}
	d.Unload()
	if d.save("game/a", "two"); !raised() || raised() {
		t.Error("a change must count once")
	}
}
