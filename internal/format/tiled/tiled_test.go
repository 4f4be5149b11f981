package tiled

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"io/fs"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const sample = `{"orientation": "orthogonal", "tilewidth": 8, "tileheight": 4,
"layers": [{"type": "objectgroup", "name": "things"},
	{"type": "tilelayer", "name": "ground", "width": 2, "height": 1, "data": [1, 0]},
	{"type": "group", "layers": [{"type": "tilelayer", "name": "walls", "width": 2, "height": 1, "data": [11, 2147483661]}]}],
"tilesets": [{"firstgid": 1, "image": "a.png", "tilewidth": 8, "tileheight": 4}, {"firstgid": 11, "source": "sets/b.tsj"}]}`

func beside(name string) ([]byte, error) {
	if name != "sets/b.tsj" {
		return nil, fs.ErrNotExist
	}
	return []byte(`{"image": "..\\art\\b.png", "tilewidth": 8, "tileheight": 4, "margin": 1, "spacing": 2}`), nil
}

func TestEverySpellingGivesTheSameLayer(t *testing.T) {
	raw := []byte{11, 0, 0, 0, 13, 0, 0, 0x80}
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	if _, err := w.Write(raw); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	with := func(data string) string { return strings.Replace(sample, "[11, 2147483661]", data, 1) }
	want := &Layer{Columns: 2, Rows: 1, Cells: []uint32{1, 1<<31 | 3}, Image: "art/b.png", TileWidth: 8, TileHeight: 4, Margin: 1, Spacing: 2}
	for _, text := range []string{
		sample, "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"), with(`"` + base64.StdEncoding.EncodeToString(raw) + `"`),
		with(`"` + base64.StdEncoding.EncodeToString(packed.Bytes()) + `", "compression": "zlib"`),
	} {
		got, err := Decode([]byte(text), "walls", beside)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%v\n%s", err, diff)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for _, c := range [][3]string{
		{`"orthogonal"`, `"isometric"`, "only orthogonal"},
		{`"tilewidth": 8`, `"infinite": true`, "infinite"},
		{`"walls"`, `"wall"`, `"wall"`},
		{`[1, 0]`, `[1, 0`, "line 3"},
		{`"width": 2`, `"width": "2"`, "line 3"},
		{`[11, 2147483661]`, `[11]`, "does not have 2 cells"},
		{`[11, 2147483661]`, `[1, 11]`, "more than one tile set"},
		{`[11, 2147483661]`, `"AA==", "compression": "zstd"`, "zstd"},
		{`"walls", "width": 2`, `"walls", "width": 2000000000`, "16777216"},
		{`b.tsj`, `c.tsj`, "sets/c.tsj"},
		{`{"orientation"`, `<map `, "as JSON"},
	} {
		if _, err := Decode([]byte(strings.Replace(sample, c[0], c[1], 1)), "walls", beside); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: got %v, want %q", c[1], err, c[2])
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(sample), "walls")
	f.Add([]byte(strings.Replace(sample, "[1, 0]", `"AQAAAAAAAAA="`, 1)), "")
	f.Fuzz(func(t *testing.T, data []byte, name string) {
		if l, err := Decode(data, name, beside); err == nil && len(l.Cells) != int(l.Columns)*int(l.Rows) {
			t.Errorf("%d cells for %dx%d", len(l.Cells), l.Columns, l.Rows)
		}
	})
}
