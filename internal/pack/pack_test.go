package pack

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var contents = map[string]string{"main.js": strings.Repeat("onTick();", 40), "sounds/a.ogg": "0123456789", "nothing": ""}

// shipped returns a program with a pack, and its stamp.
func shipped(t *testing.T) (program, own []byte) {
	var archive, out bytes.Buffer
	w := NewWriter(&archive)
	var err error
	for _, name := range []string{"main.js", "sounds/a.ogg", "nothing"} {
		err = errors.Join(err, w.File("game/"+name, io.NewSectionReader(strings.NewReader(contents[name]), 0, int64(len(contents[name])))))
	}
	err = errors.Join(err, w.Close(Index{ID: "moth", Home: "game"}))
	if err = errors.Join(err, Attach(&out, slices.Concat([]byte("code"), stamp[:], []byte("data")), &archive, int64(archive.Len()))); err != nil {
		t.Fatal(err)
	}
	return out.Bytes(), out.Bytes()[4:][:stampSize]
}

func TestAPackIsAFileSystemEvenBeforeASignature(t *testing.T) {
	program, own := shipped(t)
	p, err := open(bytes.NewReader(append(program, make([]byte, 100_000)...)), own)
	if err != nil || p.ID != "moth" {
		t.Fatal(p, err)
	}
	home := p.Folder(p.Home)
	if err := fstest.TestFS(home, "main.js", "sounds/a.ogg", "nothing"); err != nil {
		t.Error(err)
	}
	sound, err := home.Open("sounds/a.ogg")
	if err != nil {
		t.Fatal(err)
	}
	part := make([]byte, 3)
	if _, err := sound.(io.ReaderAt).ReadAt(part, 6); err != nil || string(part) != "678" {
		t.Errorf("read %q: %v", part, err)
	}
}

func TestADamagedPackNeverGivesWrongBytes(t *testing.T) {
	clean, own := shipped(t)
	random, refused := rand.New(rand.NewPCG(1, 2)), 0
	for at := 4 + stampSize + 4; at < len(clean); at++ {
		program := slices.Clone(clean)
		program[at] ^= 1 << random.IntN(8)
		p, err := open(bytes.NewReader(program), own)
		for name, want := range contents {
			var f fs.File
			if err == nil {
				f, err = p.Folder("game").Open(name)
			}
			if err != nil {
				break
			}
			// As an asset is read: to its size, and no further.
			info, _ := f.Stat()
			data := make([]byte, min(info.Size(), 1<<16))
			if _, err = io.ReadFull(f, data); err == nil && len(data) > 0 && string(data) != want {
				t.Fatalf("with byte %d damaged, %s reads %q", at, name, data)
			}
		}
		if err != nil {
			refused++
		}
	}
	if refused < 100 {
		t.Errorf("only %d damaged packs were refused", refused)
	}
}

func TestOtherVersionsAreRefused(t *testing.T) {
	newer := stamp
	newer[versionAt]++
	for program, want := range map[string]string{
		string(newer[:]): "reads packs of version 2", "no engine": "no one place", string(stamp[:30]): "no one place", string(stamp[:]) + string(stamp[:]): "no one place",
	} {
		if err := Attach(io.Discard, []byte(program), strings.NewReader("pack"), 4); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", program, err, want)
		}
	}
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	entry, _ := w.Create(indexName)
	_, _ = io.WriteString(entry, `{"Version": 2}`)
	_ = w.Close()
	if _, err := Open(bytes.NewReader(archive.Bytes()), int64(archive.Len())); err == nil || !strings.Contains(err.Error(), "is of version 2") {
		t.Errorf("got %v", err)
	}
}
