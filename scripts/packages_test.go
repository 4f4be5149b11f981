//go:build unix

// Package scripts holds the shell scripts behind the Makefile, and their tests.
package scripts

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestPackages runs the installer with nothing on its PATH but stand-ins, so
// it can reach no real package manager.
func TestPackages(t *testing.T) {
	const lacksTwo = `case $4 in libxi-dev) exit 1;; xvfb) echo deinstall ok config-files;; *) echo install ok installed;; esac`
	debian := map[string]string{
		"go": "echo gcc", "uname": "echo Linux", "id": "echo 0", "node": "", "npm": "",
		"dpkg-query": "echo install ok installed",
		"apt-get":    `echo "ran apt-get $*"`,
		"env":        `shift; "$@"`,
	}
	for _, c := range []struct {
		name, goal string
		with       map[string]string
		without    []string
		fails      bool
		want       string // how the output ends; empty for no output
	}{
		{name: "nothing lacks", goal: "test"},
		{name: "run needs no node", goal: "run", without: []string{"node"}},
		{name: "test needs node", goal: "test", without: []string{"npm"},
			with: map[string]string{"dpkg-query": `[ $4 = npm ] || echo install ok installed`}, want: "=120 npm"},
		{name: "run", goal: "run", with: map[string]string{"dpkg-query": lacksTwo}, want: "=120 libxi-dev"},
		{name: "test", goal: "test", with: map[string]string{"dpkg-query": lacksTwo}, want: "=120 libxi-dev xvfb"},
		{name: "PostgreSQL without a cluster", goal: "test", with: map[string]string{
			"dpkg-query": `case $4 in postgresql*) exit 1;; *) echo install ok installed;; esac`,
			"mkdir":      "", "tee": `read -r line; echo "$line" >"$PATH/setting"`,
			"apt-get": `read -r line <"$PATH/setting"; echo "$* with $line"`, "rm": `echo "removed ${2##*/}"`,
		}, want: "=120 postgresql with create_main_cluster = false\nremoved carina-install.conf"},
		{name: "sudo", goal: "run", want: "=120 libxi-dev\nthrough sudo",
			with: map[string]string{"dpkg-query": lacksTwo, "id": "echo 1000", "sudo": `"$@"; echo through sudo`}},
		{name: "no sudo", goal: "run", fails: true, want: "apt-get install libxi-dev",
			with: map[string]string{"dpkg-query": lacksTwo, "id": "echo 1000"}},
		{name: "apt fails", goal: "run", fails: true, want: "apt-get install libxi-dev",
			with: map[string]string{"dpkg-query": lacksTwo, "apt-get": "exit 100"}},
		{name: "another Linux", goal: "run", fails: true, without: []string{"apt-get"},
			with: map[string]string{"gcc": "", "pkg-config": `[ $2 != alsa ]`},
			want: "  alsa\nInstall them with this system's package manager, then try again."},
		{name: "macOS", goal: "test", without: []string{"node"}, want: "ran brew install node",
			with: map[string]string{"uname": "echo Darwin", "xcode-select": "", "brew": `echo "ran brew $*"`}},
	} {
		t.Run(c.name, func(t *testing.T) {
			programs := maps.Clone(debian)
			maps.Copy(programs, c.with)
			for _, name := range c.without {
				delete(programs, name)
			}
			bin := t.TempDir()
			for name, body := range programs {
				if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+body+"\n"), 0o755); err != nil {
					t.Fatal(err)
				}
			}
			cmd := exec.Command("/bin/sh", "packages.sh", c.goal)
			cmd.Env = []string{"PATH=" + bin}
			out, err := cmd.CombinedOutput()
			got := strings.TrimSpace(string(out))
			if (err != nil) != c.fails || !strings.HasSuffix(got, c.want) || c.want == "" && got != "" {
				t.Errorf("got %v and\n%s\nwant failure %t and an output that ends in %q", err, got, c.fails, c.want)
			}
		})
	}
}
