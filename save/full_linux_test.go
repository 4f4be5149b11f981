package save_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func init() {
	roles["cramped"] = func(args []string) {
		_, saves, l := bare()
		l.next()
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 10_000, Max: 10_000}); err != nil {
			panic(err)
		}
		fmt.Print(saves.SaveNow(args[0], nil))
	}
}

func TestAFullDiskLosesNothing(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "s.save")
	a, saves, l := bare()
	first := saves.SaveNow(file, nil)
	l.Count++
	if err := errors.Join(first, saves.SaveNow(file, nil), a.Close()); err != nil {
		t.Fatal(err)
	}
	contents := func() (all []byte) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			data, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
			all = append(append(all, entry.Name()...), data...)
		}
		return all
	}
	before := contents()
	out, _ := child("cramped", file).Output()
	wantText(t, string(out), "cannot save", "s.save", "file too large")
	if !bytes.Equal(contents(), before) {
		t.Error("the folder has changed")
	}
}
