package ship

import (
	"cmp"
	"debug/buildinfo"
	_ "embed"
	"fmt"
	"go/build"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
)

const (
	noticesName = "LICENSES.txt"
	// EngineModule is the engine's module path.
	EngineModule = "github.com/carina-engine/carina"
	// Debian keeps the licences of MinGW's runtime, which is linked in, here.
	mingwNotice = "/usr/share/doc/mingw-w64-common/copyright"
)

//go:embed engine-licence.txt
var engineLicence string

// licenceFile also matches the file that has the licence of the Go fonts.
var licenceFile = regexp.MustCompile(`(?i)(^|/)(un)?(licen[cs]es?|copying|notice|patents)([-_][\w-]+)?(\.md|\.txt)?$|/gofont/ttfs/README$`)

// notices returns the licences of all that a program was built from. They are read from
// Go's module cache, or from the module around source, and a missing one is warned of.
func notices(program, name, source string, log io.Writer) (string, error) {
	info, err := buildinfo.ReadFile(program)
	if err != nil {
		return "", err
	}
	cache, goRoot := goFolders()
	n := noticeList{first: map[string]string{}}
	fmt.Fprintf(&n.text, "%s is made with the software below. Keep this file with it.\n", name)
	n.add("Carina", engineLicence)
	var missing []string
	// Go's own modules have the licence of its standard library.
	if goTexts := []string{goRoot, moduleDir(findModule(info, "golang.org/x/sys"), cache, source)}; !slices.ContainsFunc(goTexts, func(dir string) bool {
		return dir != "" && n.addFile("Go "+strings.TrimPrefix(info.GoVersion, "go"), filepath.Join(dir, "LICENSE"))
	}) {
		missing = append(missing, "Go")
	}
	for _, module := range info.Deps {
		if module.Path != EngineModule && !n.addModule(module, moduleDir(module, cache, source)) {
			n.add(module.Path+" "+module.Version, "See https://pkg.go.dev/"+module.Path+"?tab=licenses")
			missing = append(missing, module.Path)
		}
	}
	if slices.Contains(info.Settings, debug.BuildSetting{Key: "GOOS", Value: "windows"}) && !n.addFile("MinGW-w64", mingwNotice) {
		missing = append(missing, "MinGW-w64's runtime")
	}
	if len(missing) > 0 {
		fmt.Fprintf(log, "warning: %s lacks the licences of %s.\nThey are read from Go's module cache, %s. Build where that has them, or add them before you publish the game.\n",
			noticesName, strings.Join(missing, ", "), cache)
	}
	return n.text.String(), nil
}

func findModule(info *debug.BuildInfo, path string) *debug.Module {
	if i := slices.IndexFunc(info.Deps, func(m *debug.Module) bool { return m.Path == path }); i >= 0 {
		return info.Deps[i]
	}
	return &debug.Module{Path: path}
}

// goFolders returns the module cache and Go's own folder, which is "" without Go.
func goFolders() (cache, root string) {
	ask := exec.Command("go", "env", "GOMODCACHE", "GOROOT")
	ask.Env = append(os.Environ(), "GOTOOLCHAIN=local")
	if out, err := ask.Output(); err == nil {
		cache, root, _ = strings.Cut(strings.TrimSpace(string(out)), "\n")
		return cache, root
	}
	first, _, _ := strings.Cut(build.Default.GOPATH, string(filepath.ListSeparator))
	return cmp.Or(os.Getenv("GOMODCACHE"), filepath.Join(first, "pkg", "mod")), ""
}

var capital = regexp.MustCompile(`[A-Z]`)

func moduleDir(module *debug.Module, cache, source string) string {
	top := source
	for source != "" && !exists(filepath.Join(top, "go.mod")) && top != filepath.Dir(top) {
		top = filepath.Dir(top)
	}
	m := cmp.Or(module.Replace, module)
	switch vendored := filepath.Join(top, "vendor", module.Path); {
	case source != "" && exists(vendored):
		return vendored
	case filepath.IsAbs(m.Path):
		return m.Path
	case build.IsLocalImport(m.Path):
		return filepath.Join(top, m.Path)
	}
	// The cache writes a capital as "!" and its small letter.
	return filepath.Join(cache, capital.ReplaceAllStringFunc(m.Path+"@"+m.Version, func(c string) string { return "!" + strings.ToLower(c) }))
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

type noticeList struct {
	text  strings.Builder
	first map[string]string // the title that each licence was first given under
}

func (n *noticeList) add(title, licence string) {
	licence = strings.TrimSpace(strings.ReplaceAll(licence, "\r\n", "\n"))
	if earlier := n.first[licence]; earlier != "" {
		licence = "The same text as for " + earlier + "."
	} else {
		n.first[licence] = title
	}
	rule := strings.Repeat("=", 78)
	fmt.Fprintf(&n.text, "\n%s\n%s\n%[1]s\n\n%[3]s\n", rule, title, licence)
}

func (n *noticeList) addFile(title, file string) bool {
	data, err := os.ReadFile(file)
	if err == nil {
		n.add(title, string(data))
	}
	return err == nil
}

// addModule also takes the licences in a module's folders, such as that of GLFW's C sources.
func (n *noticeList) addModule(module *debug.Module, dir string) (found bool) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error { // what cannot be read is not found
		switch base := path.Base(name); {
		case err != nil:
		case entry.IsDir() && name != "." && (base == "testdata" || strings.HasPrefix(base, ".")):
			return fs.SkipDir
		case !entry.IsDir() && licenceFile.MatchString(name):
			found = n.addFile(module.Path+" "+module.Version+": "+name, filepath.Join(dir, name)) || found
		}
		return nil
	})
	return found
}
