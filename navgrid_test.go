package carina_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
)

func TestTheGridPagesScriptsPrintWhatTheySay(t *testing.T) {
	page, err := os.ReadFile("docs/navgrid.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range regexp.MustCompile("(?s)```js\n(.*?)```").FindAllSubmatch(page, -1) {
		g, out, want := openWithServices(t, fstest.MapFS{"main.js": {Data: block[1]}}), new(strings.Builder), ""
		for _, comment := range regexp.MustCompile(`; // (.*\n)`).FindAllSubmatch(block[1], -1) {
			want += string(comment[1])
		}
		g.Stdout = out
		if err := g.Scripts.Run("main.js"); err != nil || want == "" || out.String() != want {
			t.Errorf("printed %q, want %q: %v", out, want, err)
		}
	}
}

func TestGridsAnswerTheConsole(t *testing.T) {
	session := openWithServices(t, fstest.MapFS{"maps/a.map": {Data: []byte("height 1\nwidth 4\nmap\n....")}}).Console.NewSession()
	for _, c := range [][2]string{
		{"new NavGrid /g", "/g"}, {"/g.setsource maps:a.map", ""}, {"/g.cellcount", "4 1"}, {"/g.setcost 2 0 0", ""},
		{"/g.findpath 0 0 3 0", "null"}, {"/g.findpath 0 0 3 0 partial on", "cost 1.0 length 1.0 partial true points {{0 0} {1 0}}"},
		{"new FlowField /f", "/f"}, {"/f.nextcell 3 0", "null"}, {"/g.resetcells", ""}, {"/f.nextcell 3 0", "2 0"},
	} {
		if got, err := session.Eval(c[0]); got != c[1] || err != nil {
			t.Errorf("%s: %q, %v; want %q", c[0], got, err, c[1])
		}
	}
}
