package asset_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/carina-engine/carina/asset"
)

func TestOpenReadsAnyPartFromAnySource(t *testing.T) {
	data, random := make([]byte, 700_000), rand.New(rand.NewPCG(1, 2))
	for i := range data {
		data[i] = byte(i/1000 + i%7)
	}
	var pack bytes.Buffer
	w := zip.NewWriter(&pack)
	for name, method := range map[string]uint16{"stored": zip.Store, "deflated": zip.Deflate} {
		entry, _ := w.CreateHeader(&zip.FileHeader{Name: name, Method: method})
		_, _ = entry.Write(data) // a buffer takes all
	}
	s, dir := asset.New(), t.TempDir()
	defer s.Close()
	if err := errors.Join(w.Close(), os.WriteFile(filepath.Join(dir, "p.zip"), pack.Bytes(), 0o600), os.WriteFile(filepath.Join(dir, "plain"), data, 0o600),
		s.AssignDir("home", dir), s.AssignFS("built", fstest.MapFS{"in": {Data: data}})); err != nil {
		t.Fatal(err)
	}
	for _, id := range []asset.ID{"plain", "p.zip/stored", "p.zip/deflated", "built:in"} {
		r, err := s.Open(id)
		if err != nil || r.Size() != int64(len(data)) {
			t.Fatalf("%s: %v", id, err)
		}
		for range 12 {
			at, got := random.IntN(len(data)), make([]byte, random.IntN(400_000))
			want := data[at:min(at+len(got), len(data))]
			if n, err := r.ReadAt(got, int64(at)); !bytes.Equal(got[:n], want) || errors.Is(err, io.EOF) != (n < len(got)) {
				t.Fatalf("%s: %d bytes at %d gave %d and %v", id, len(got), at, n, err)
			}
		}
		if err := r.Close(); err != nil {
			t.Error(err)
		}
	}
	if _, err := s.Open("gone"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
}
