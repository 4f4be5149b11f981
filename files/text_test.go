package files_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/carina-engine/carina"
)

func TestScriptsReadAndWriteTextAndJSON(t *testing.T) {
	user := t.TempDir()
	g := carina.New(carina.Config{Mode: carina.Headless, Assets: fstest.MapFS{
		"wide.json": {Data: []byte("\xff\xfe[\x001\x00]\x00")},
		"bom.txt":   {Data: []byte("\xef\xbb\xbfä")},
		"bad.json":  {Data: []byte("{\n\"a\": 1,\n}")},
		"deep.json": {Data: []byte(strings.Repeat("[", 40) + strings.Repeat("]", 40))},
	}})
	defer g.Close()
	if err := g.Assets.AssignDir("user", user); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][2]string{
		{`files.readJSON("wide.json")[0] + 1`, "2"},
		{`files.readText("bom.txt").length`, "1"},
		{`files.readJSON("bad.json")`, "bad.json:3: invalid character"},
		{`files.readJSON("deep.json")`, "nests more than 32"},
		{`files.writeJSON("user:a/b.json", { at: vec3(1, 2, 0.1), no: null }); files.readJSON("user:a/b.json").at.join()`, "1,2,0.1"},
		{`files.writeJSON("user:a/b.json", { f() {} })`, "no function"},
		{`files.writeJSON("user:a/b.json", [NaN])`, "NaN"},
		{`files.writeText("home:x.txt", "")`, "user:"},
		{`[files.exists("user:a/b.json"), files.exists("user:c"), files.list("user:")].join()`, "true,false,a/"},
	} {
		got, err := g.Console.Eval("js " + c[0])
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c[1]) || err == nil && strings.Trim(got, `"'`) != c[1] {
			t.Errorf("%s gives %s, not %s", c[0], got, c[1])
		}
	}
	if data, _ := os.ReadFile(filepath.Join(user, "a", "b.json")); !strings.Contains(string(data), `"no": null`) {
		t.Errorf("the file holds %s", data)
	}
}
